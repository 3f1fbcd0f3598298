/* A direct exchange: the members send headers, meet, judge the headers, move the data, and meet. */
#ifndef COMMON_DIRECT_H
#define COMMON_DIRECT_H

#include "common/stage.h"

/* What one member tells another before a large exchange. */
struct header {
    uint64_t dst_identity; /* 0 if others may not write there */
    uint64_t src_identity; /* 0 if the sender cannot pull */
    uint64_t dst_at;       /* where the addressee's data goes */
    uint64_t bytes;        /* that are coming */
    uint64_t longest_bytes;
};

struct verdict {
    bool pushes;
    bool pulls;
    size_t longest_bytes; /* of any member's spans */
};

/* Whether a direct exchange would. For the first member, `dst == src` is its own slice. */
INLINE bool works_in_place(const struct exchange *x) {
    if (x->kind == EXCHANGE_ALLGATHER || x->kind == EXCHANGE_REDUCE_SCATTER)
        return x->team->rank == 0;
    return x->kind == EXCHANGE_ALLREDUCE || x->kind == EXCHANGE_BROADCAST;
}

INLINE void require_varied(const struct exchange *x, struct varied side, const void *buffer) {
    require_buffer(side.counts, 1, x->caller.site);
    require_buffer(side.offsets, 1, x->caller.site);
    require_list(side.counts, x->caller.site);
    require_list(side.offsets, x->caller.site);
#pragma nounroll
    for (int rank = 0; rank < x->team->size; rank++) {
        require_count(side.counts[rank], x->caller.site);
        require_buffer(buffer, side.counts[rank], x->caller.site);
        require_count(side.counts[rank] ? side.offsets[rank] : 0, x->caller.site);
    }
}

/* The part that is the same for every addressee. */
INLINE struct header header_begin(const struct exchange *x) {
    size_t longest_bytes = x->slice_bytes;
    size_t dst_bytes = x->kind == EXCHANGE_REDUCE_SCATTER ? x->slice_bytes : x->total_bytes;
    if (x->kind == EXCHANGE_ALLTOALLV) {
        require_varied(x, x->sent, x->src);
        require_varied(x, x->received, x->dst);
        longest_bytes = dst_bytes = 0;
#pragma nounroll
        for (int rank = 0; rank < x->team->size; rank++) {
            const struct span in = span_from(x, rank);
            dst_bytes = larger(dst_bytes, in.bytes ? in.dst_at + in.bytes : 0);
            longest_bytes = larger(longest_bytes, span_to(x, rank).bytes);
        }
    }
    if (x->dst == x->src && !works_in_place(x))
        return (struct header){.longest_bytes = longest_bytes};
    const bool can_pull = reduces(x) && bulk_can_pull(x->team, x->dst, x->src, x->total_bytes);
    return (struct header){.dst_identity = bulk_identity(x->dst, dst_bytes),
                           .src_identity = can_pull ? bulk_identity(x->src, x->total_bytes) : 0,
                           .longest_bytes = longest_bytes};
}

INLINE struct header *header_from(const struct team *team, uint32_t round, int from) {
    return (struct header *)stage_cell(team, round, from);
}

INLINE void headers_send(const struct exchange *x, uint32_t round) {
    const struct team *const team = x->team;
    const uint32_t first = group_rank(x->caller.group);
    if (first >= (uint32_t)team->size)
        return;
    struct header header = header_begin(x);
    uint64_t *const cell = &header_from(team, round, team->rank)->dst_identity;
#pragma nounroll
    for (uint32_t to = first; to < (uint32_t)team->size; to += group_size(x->caller.group)) {
        const struct member member = team_member(team, (int)to);
        header.dst_at = span_from(x, (int)to).dst_at;
        header.bytes = span_to(x, (int)to).bytes;
#pragma unroll
        for (uint32_t i = 0; i < sizeof header / sizeof *cell; i++)
            team_store(team, member, cell + i, ((const word64 *)&header)[i], x->caller.site);
    }
}

/* On the headers of the members from `first` on, `stride` apart. On all of them, every member comes
 * to the same verdict. */
INLINE struct verdict headers_judge(const struct exchange *x, uint32_t round, uint32_t first,
                                    uint32_t stride) {
    const struct team *const team = x->team;
    /* Threads that each read all start at different ones, and so fetch them for each other. */
    const uint32_t thread = group_rank(x->caller.group);
    const int lead = stride == 1 && thread < (uint32_t)team->size ? (int)thread : 0;
    struct verdict verdict = {true, true, 0};
#pragma nounroll
    for (int turn = (int)first; turn < team->size; turn += (int)stride) {
        const int from = rank_after(team, turn, lead);
        const struct header model = *header_from(team, round, 0);
        const struct header header = *header_from(team, round, from);
        verdict.pushes &= (header.dst_identity != 0) & (header.dst_identity == model.dst_identity);
        verdict.pulls &= (header.src_identity != 0) & (header.src_identity == model.src_identity);
        verdict.longest_bytes = larger(verdict.longest_bytes, header.longest_bytes);
        if (UNLIKELY(header.bytes != span_from(x, from).bytes))
            fault_raise(FAULT_COUNTS_DIFFER, team_member(team, from).pe, (int64_t)header.bytes,
                        x->caller.site);
    }
    return verdict;
}

INLINE bool verdict_is_direct(const struct exchange *x, struct verdict verdict) {
    return (verdict.pulls || !reduces(x)) && (verdict.pushes || x->kind == EXCHANGE_REDUCE_SCATTER);
}

/* These two move one of `parts` shares of each span. */
INLINE void direct_push(const struct exchange *x, uint32_t header_round, uint32_t part,
                        uint32_t parts) {
    const struct team *const team = x->team;
    const struct turns turns =
        turns_of(x, x->kind == EXCHANGE_ALLTOALLV ? SIZE_MAX : x->slice_bytes >> log2_below(parts));
    const uint32_t lead = part % (uint32_t)team->size;
#pragma nounroll
    for (uint32_t turn = turns.first; turn < (uint32_t)team->size; turn += turns.stride) {
        const int to = addressee(team, (uint32_t)rank_after(team, (int)turn, (int)lead));
        struct span span = span_to(x, to);
        if (x->kind == EXCHANGE_ALLTOALLV)
            span.dst_at = header_from(team, header_round, to)->dst_at;
        span = span_share(span, part, parts);
        if (span.bytes && (to != team->rank || x->dst + span.dst_at != x->src + span.src_at))
            bulk_put(x->dst + span.dst_at, x->src + span.src_at, span.bytes,
                     team_member(team, to).pe, turns.crew, x->caller.site);
    }
}

/* An allreduce may be in place, since of all members only this one touches its slice. */
INLINE void direct_pull(const struct exchange *x, uint32_t part, uint32_t parts) {
    const struct span own = span_share(span_to(x, x->team->rank), part, parts);
    const struct reduction share = {x->dst + own.dst_at, x->src + own.src_at,
                                    own.bytes >> __builtin_ctz(type_bytes(x->type)), x->type,
                                    x->op};
    const bool to_all = x->kind == EXCHANGE_ALLREDUCE;
    if (share.count &&
        !rows_try_sum(rows_of_totals(x->team, share.dst, to_all), rows_of_team(x->team, share.src),
                      own.bytes, x->type, x->op, x->caller.group))
        bulk_pull(x->team, share, to_all, x->caller.group, x->caller.site);
}

#endif
