/* Turns each island's total into the team's. The islands' first members follow their plan of steps
 * over the network, and then tell their islands. */
#ifndef COMMON_BRIDGE_H
#define COMMON_BRIDGE_H

#include "common/round.h"

INLINE void bridge_send(const struct round *round, uint32_t row, const struct member *to) {
#pragma nounroll
    for (uint32_t i = round->thread; i < round_packets(round); i += round->threads)
        network_store(member_scratch(*to, round_row(round, row) + i),
                      round_packet(round, round_payload(round, i)), to->pe, round->caller.site);
    network_push();
}

INLINE void bridge_receive(const struct round *round, uint32_t row, int from) {
#pragma nounroll
    for (uint32_t i = round->thread; i < round_packets(round); i += round->threads)
        round_await(round, round_row(round, row) + i, from);
    group_sync(round->caller.group);
}

/* An element of a received row, widened. */
INLINE uint64_t bridge_element(const struct round *round, uint32_t row, uint32_t index) {
    const uint64_t *const packets = round_row(round, row);
    if (packets_per_element(round->part.type) == 1)
        return combine_widen(round->part.type, (uint32_t)packets[index]);
    return packets[(2 * (size_t)index) + 1] << 32 | (uint32_t)packets[2 * (size_t)index];
}

INLINE void bridge_merge(const struct round *round, uint32_t row, enum bridge_merge merge) {
#pragma nounroll
    for (uint32_t i = round->thread; i < round->part.count; i += round->threads) {
        const uint64_t mine = combine_widen(
            round->part.type, word_load(round_result(round, i), type_bytes(round->part.type)));
        const uint64_t theirs = bridge_element(round, row, i);
        /* Both sides put the lower island first, and so get the same bits. */
        const bool mine_first = merge == MERGE_MINE_FIRST;
        round_set_result(round, i,
                         merge == MERGE_REPLACE
                             ? theirs
                             : combine(round->part.type, round->part.op, mine_first ? mine : theirs,
                                       mine_first ? theirs : mine));
    }
    group_sync(round->caller.group);
}

/* Puts the totals so far in place of the caller's buffers, and returns `dst`. Other islands may
 * still be using that, until the last step has shown that they have all arrived. */
INLINE void *bridge_enter(struct round *round) {
    void *const dst = round->part.dst;
    round->part.src = round->part.dst = round_row(round, round->team->rows - 1 - BRIDGE_ROW_TOTALS);
    return dst;
}

INLINE void bridge_leave(const struct round *round, char *dst) {
    const uint32_t bytes = type_bytes(round->part.type);
#pragma nounroll
    for (uint32_t i = round->thread; i < round->part.count; i += round->threads)
        word_store(dst + ((size_t)i * bytes), word_load(round_result(round, i), bytes), bytes);
    group_sync(round->caller.group);
}

INLINE void bridge_cross(const struct round *round) {
#pragma nounroll
    for (uint32_t i = 0; i < round->team->bridge->step_count; i++) {
        const struct bridge_step *const step = &round->team->bridge->steps[i];
        const uint32_t row = round->team->rows - 1 - step->row;
        if (step->sends)
            bridge_send(round, row, &step->partner);
        if (step->merge == MERGE_NOTHING)
            continue;
        bridge_receive(round, row, step->partner.pe);
        bridge_merge(round, row, (enum bridge_merge)step->merge);
    }
    if (round->team->island_rank == 0)
        round_send(round, round->team->rows - 1 - BRIDGE_ROW_BROADCAST, 1,
                   (uint32_t)round->team->island_size - 1);
}

#endif
