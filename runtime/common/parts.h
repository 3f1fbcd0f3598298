/* Plans an exchange, and lets several blocks share that of a mapped team without meeting each
 * other.
 *
 * Such an exchange has up to 32 parts, by its size alone. In its last round a member sends a packet
 * for each part, after that part's data. So a block can send, await and finish parts of its own,
 * however many blocks the other members have. */
#ifndef COMMON_PARTS_H
#define COMMON_PARTS_H

#include "common/collective.h"
#include "common/stage.h"

#define PART_BYTES ((size_t)8 << 10)
#define MOST_PARTS_LOG2 5U

INLINE void exchange_require_valid(const struct exchange *x) {
    const yonder_site site = x->caller.site;
    require_count(x->bytes, site);
    require_rank(FAULT_BAD_ROOT, x->root, x->team->size, site);
    if (x->kind != EXCHANGE_ALLTOALLV) {
        require_buffer(x->dst, x->bytes, site);
        require_buffer(x->src, exchange_sends(x) ? x->bytes : 0, site);
    }
    if (reduces(x)) {
        reduction_require_valid((struct reduction){.type = x->type, .op = x->op}, site);
        require_aligned(x->dst, type_bytes(x->type), site);
        require_aligned(x->src, type_bytes(x->type), site);
    }
}

/* How many times its count the members' work grows if the exchange is staged. An allreduce then
 * sends and combines each member's whole source, and not just a slice. The weights are measured. */
INLINE size_t staging_weight(const struct exchange *x, bool has_parts) {
    const size_t members = (size_t)x->team->size;
    if (has_parts && x->kind == EXCHANGE_BROADCAST)
        return larger((members + 1) / 3, 1);
    return has_parts && x->kind == EXCHANGE_ALLREDUCE ? members * larger((members + 1) / 2, 2)
                                                      : members;
}

INLINE size_t staging_limit_bytes(const struct exchange *x, bool has_parts) {
    if (has_parts && x->team->size == 2 && x->kind != EXCHANGE_ALLREDUCE)
        return EXCHANGE_SMALL_PAIR_BYTES;
    return has_parts ? EXCHANGE_SMALL_NEAR_BYTES : EXCHANGE_SMALL_BYTES;
}

/* Checks the arguments, and fills in what follows `team`. */
INLINE void exchange_prepare(struct exchange *x, bool is_mapped) {
    exchange_require_valid(x);
    const size_t members = (size_t)x->team->size;
    const bool has_parts = is_mapped && (!GROUPS_ARE_RARE || x->caller.group != YONDER_THREAD) &&
                           x->kind != EXCHANGE_ALLTOALLV;
    const size_t small_bytes = staging_limit_bytes(x, has_parts);
    const bool is_sliced = x->kind != EXCHANGE_BROADCAST && x->kind != EXCHANGE_ALLREDUCE;
    const bool is_small =
        x->bytes <= step_bytes(x) && x->bytes * staging_weight(x, has_parts) <= small_bytes;
    x->total_bytes = is_sliced ? x->bytes * members : x->bytes;
    x->is_whole = x->kind == EXCHANGE_BROADCAST || (x->kind == EXCHANGE_ALLREDUCE && is_small);
    x->slice_bytes = is_sliced || x->is_whole ? x->bytes : share_bytes(x->bytes, (uint32_t)members);
    /* Over the network a round costs too much to spend one on headers. */
    x->is_staged =
        x->kind != EXCHANGE_ALLTOALLV &&
        (is_mapped ? is_small : x->slice_bytes <= step_bytes(x) && x->total_bytes <= small_bytes);
    x->parts_log2 = has_parts ? (uint32_t)smaller(log2_below(x->slice_bytes * members / PART_BYTES),
                                                  MOST_PARTS_LOG2)
                              : 0;
}

/* The parts that one group takes. */
struct parts {
    uint32_t first;
    uint32_t count_log2;
};

INLINE struct parts parts_all(const struct exchange *x) { return (struct parts){0, x->parts_log2}; }

INLINE struct round parts_round(const struct exchange *x, uint32_t number) {
    return (struct round){x->team,
                          REDUCTION_OF_NOTHING,
                          x->caller,
                          .number = number,
                          .thread = group_rank(x->caller.group),
                          .threads = group_size(x->caller.group)};
}

/* A round for these parts, which the caller counts. `parts_log2` is that of the whole round. */
INLINE void parts_meet(const struct exchange *x, uint32_t number, struct parts parts,
                       uint32_t parts_log2) {
    const struct round round = parts_round(x, number);
    const uint32_t count = 1U << parts.count_log2;
    const uint32_t items = (uint32_t)x->team->size << parts.count_log2;
    uint64_t *const own = round_row(&round, (uint32_t)x->team->rank) + parts.first;
    group_quiet_network(x->caller.group, x->caller.site);
    /* Release: pairs with the acquire in round_await. */
    if (round.thread < items)
        fence_release();
#pragma nounroll
    for (uint32_t i = round.thread; i < items; i += round.threads)
        round_post(&round, i >> parts.count_log2, own + (i % count), round_packet(&round, 0));
    round_meet(&round, parts.first, parts.count_log2);
    group_sync(x->caller.group);
    const uint32_t end = parts.first + count;
    round_restamp_if_due(&round, parts.first, end == 1U << parts_log2 ? x->team->packets : end);
}

/* These parts of a staged exchange, from start to end. */
INLINE void parts_step(const struct exchange *x, uint32_t number, struct parts parts) {
    const size_t each_bytes = share_bytes(x->slice_bytes, 1U << x->parts_log2);
    const size_t from = parts.first * each_bytes;
    const struct piece piece = {from, each_bytes << parts.count_log2, from};
    stage_send(x, piece, number);
    parts_meet(x, number, parts, x->parts_log2);
    stage_receive(x, piece, number);
}

#endif
