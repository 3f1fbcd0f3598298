/* What each member of an exchange sends each other, and which threads send it. */
#ifndef COMMON_SPANS_H
#define COMMON_SPANS_H

#include "common/bulk.h"
#include "common/copy.h"
#include "common/exchange.h"

/* What one member sends another. The offsets are in `src` and `dst`. */
struct span {
    size_t src_at;
    size_t dst_at;
    size_t bytes;
};

INLINE size_t smaller(size_t a, size_t b) { return a < b ? a : b; }
INLINE size_t larger(size_t a, size_t b) { return a > b ? a : b; }

INLINE uint32_t log2_below(size_t n) { return 63 - (uint32_t)__builtin_clzll(n | 1); }
INLINE uint32_t log2_above(size_t n) { return log2_below((2 * n) - 1); }

/* The share of each of `parts`, in whole 16-byte words. */
INLINE size_t share_bytes(size_t bytes, uint32_t parts) {
    const size_t words = (bytes + (sizeof(word128) * parts) - 1) / sizeof(word128);
    return (parts & (parts - 1) ? words / parts : words >> log2_below(parts)) * sizeof(word128);
}

INLINE bool reduces(const struct exchange *x) { return x->kind >= EXCHANGE_REDUCE_SCATTER; }

INLINE struct span span_part(struct span span, size_t from, size_t most_bytes) {
    from = smaller(from, span.bytes);
    return (struct span){span.src_at + from, span.dst_at + from,
                         smaller(span.bytes - from, most_bytes)};
}

/* In whole cache lines, so that a warp's access straddles no more of them than it must. */
INLINE struct span span_share(struct span span, uint32_t part, uint32_t parts) {
    const size_t line = 128;
    const size_t bytes =
        parts == 1 ? span.bytes : (share_bytes(span.bytes, parts) + line - 1) / line * line;
    return span_part(span, part * bytes, bytes);
}

INLINE struct span slice_of(const struct exchange *x, int rank) {
    return span_part((struct span){0, 0, x->total_bytes}, (size_t)rank * x->slice_bytes,
                     x->slice_bytes);
}

INLINE struct span span_between(const struct exchange *x, int from, int to) {
    const bool by_sender = x->kind == EXCHANGE_ALLGATHER;
    struct span span = slice_of(x, x->is_whole ? 0 : by_sender ? from : to);
    if (x->kind <= EXCHANGE_SCATTER && from != x->root)
        span.bytes = 0;
    else if (by_sender)
        span.src_at = 0;
    else if (x->kind == EXCHANGE_ALLTOALL)
        span.dst_at = (size_t)from * x->slice_bytes;
    else if (x->kind == EXCHANGE_REDUCE_SCATTER)
        span.dst_at = 0;
    return span;
}

/* In an alltoallv, only the caller's own offset is known. */
INLINE struct span span_varied(const struct exchange *x, struct varied side, int rank) {
    const size_t at = side.offsets[rank] * x->bytes;
    return (struct span){at, at, side.counts[rank] * x->bytes};
}

INLINE struct span span_to(const struct exchange *x, int to) {
    return x->kind == EXCHANGE_ALLTOALLV ? span_varied(x, x->sent, to)
                                         : span_between(x, x->team->rank, to);
}

INLINE struct span span_from(const struct exchange *x, int from) {
    return x->kind == EXCHANGE_ALLTOALLV ? span_varied(x, x->received, from)
                                         : span_between(x, from, x->team->rank);
}

/* Round the ring, by no more than one lap. */
INLINE int rank_after(const struct team *team, int rank, int steps) {
    return rank + steps - (rank + steps < team->size ? 0 : team->size);
}

/* Members start with different addressees, so that they do not all crowd one link. */
INLINE int addressee(const struct team *team, uint32_t turn) {
    return rank_after(team, team->rank, 1 + (int)turn);
}

/* A crew takes the turns from `first` on, `stride` apart. */
struct turns {
    struct crew crew;
    uint32_t first, stride;
};

/* A turn for each member. Spans too short to keep the whole group busy are copied side by side. */
INLINE struct turns turns_of(const struct exchange *x, size_t span_bytes) {
    struct crew all = crew_of_all(x->caller.group);
    all.stays_near = !x->team->bridge;
    const uint32_t members = (uint32_t)x->team->size;
    const uint32_t warps = all.size / WARP_THREADS;
    if (x->team->bridge || warps < 2 || span_bytes >= sizeof(word128) * COPY_DEPTH * all.size)
        return (struct turns){all, 0, 1};
    /* A power of two, which spares the divisions. */
    const uint32_t size_log2 = (uint32_t)__builtin_ctz(WARP_THREADS) +
                               (uint32_t)larger(log2_below(warps), log2_above(members)) -
                               log2_above(members);
    const uint32_t crews = all.size >> size_log2;
    const uint32_t crew = all.rank >> size_log2;
    return (struct turns){{all.group, all.rank % (1U << size_log2), 1U << size_log2, true},
                          crew < crews ? crew : members,
                          crews};
}

#endif
