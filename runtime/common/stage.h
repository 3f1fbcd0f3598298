/* One step of a staged exchange: the members send, meet, and receive. */
#ifndef COMMON_STAGE_H
#define COMMON_STAGE_H

#include "common/spans.h"
#include "common/stretch.h"

/* The bytes of each span that the callers handle in this step, and their place in a cell. */
struct piece {
    size_t from;
    size_t bytes;
    size_t cell_at;
};

/* The halves of the stage take turns as the inboxes do. A half is filled ahead of a round, and read
 * after it. */
INLINE char *stage_cell(const struct team *team, uint32_t round, int rank) {
    return team->stage +
           ((((size_t)(round & 1) * (size_t)team->size) + (size_t)rank) * team->cell_bytes);
}

/* The only sender has the whole stage. */
INLINE size_t step_bytes(const struct exchange *x) {
    return (size_t)x->team->cell_bytes *
           (x->kind == EXCHANGE_BROADCAST ? (size_t)x->team->size : 1);
}

INLINE char *step_cell(const struct exchange *x, uint32_t round, int from) {
    return stage_cell(x->team, round, x->kind == EXCHANGE_BROADCAST ? 0 : from);
}

INLINE void stage_send(const struct exchange *x, struct piece piece, uint32_t round) {
    const struct turns turns = turns_of(x, piece.bytes);
#pragma nounroll
    for (uint32_t turn = turns.first; turn < (uint32_t)x->team->size; turn += turns.stride) {
        const int to = addressee(x->team, turn);
        const struct span span = span_part(span_to(x, to), piece.from, piece.bytes);
        const struct member member = team_member(x->team, to);
        if (span.bytes)
            bulk_put(member_scratch(member, step_cell(x, round, x->team->rank) + piece.cell_at),
                     x->src + span.src_at, span.bytes, member.pe, turns.crew, x->caller.site);
    }
}

INLINE struct rows stage_rows(const struct team *team, uint32_t round, size_t cell_at) {
    return (struct rows){stage_cell(team, round, 0) + cell_at, team->cell_bytes, NULL, team->size};
}

/* The totals for a `dst` that the caller cannot address take the place of the first cell. */
INLINE void stage_combine(const struct exchange *x, struct piece piece, uint32_t round) {
    const struct span span = span_part(span_from(x, 0), piece.from, piece.bytes);
    char *const first = stage_cell(x->team, round, 0) + piece.cell_at;
    char *const dst = x->dst + span.dst_at;
    if (!span.bytes)
        return;
    const struct rows totals = rows_of_one(is_addressable(dst) ? dst : first);
    const struct rows cells = stage_rows(x->team, round, piece.cell_at);
    if (!rows_try_sum(totals, cells, span.bytes, x->type, x->op, x->caller.group)) {
        /* Copies, so that only this way needs the stack. */
        const struct rows both[] = {totals, cells};
        rows_combine(&both[0], &both[1], span.bytes, x->type, x->op, x->caller.group);
    }
    if (totals.base != dst)
        bulk_copy(dst, first, span.bytes, crew_of_all(x->caller.group), x->caller.site);
}

INLINE void stage_receive(const struct exchange *x, struct piece piece, uint32_t round) {
    if (reduces(x)) {
        stage_combine(x, piece, round);
        return;
    }
    const uint32_t members = (uint32_t)x->team->size;
    const struct turns turns =
        x->is_whole ? (struct turns){crew_of_all(x->caller.group), (uint32_t)x->root, members}
                    : turns_of(x, piece.bytes);
#pragma nounroll
    for (uint32_t from = turns.first; from < members; from += turns.stride) {
        const struct span span = span_part(span_from(x, (int)from), piece.from, piece.bytes);
        if (span.bytes)
            bulk_copy(x->dst + span.dst_at, step_cell(x, round, (int)from) + piece.cell_at,
                      span.bytes, turns.crew, x->caller.site);
    }
}

#endif
