/* Every collective that is more than one round of packets. In each, every member sends every other
 * a span of its source, which may be empty.
 *
 * A *staged* exchange goes through the team's stage, a cell's worth at a time, with a barrier after
 * each. A *direct* one writes to the members' destinations, or reads their sources, between two
 * barriers. Before a large exchange the members compare their buffers, to choose the same way.
 * stage.h and direct.h have the steps, and parts.h chooses. */
#ifndef COMMON_EXCHANGE_H
#define COMMON_EXCHANGE_H

#include "common/observe.h"
#include "common/round.h"

/* While staging adds no more than this to a member's work, it takes less time than a second barrier
 * would. The larger limit is for kernels of a mapped team, and the largest for a pair of them,
 * except in an allreduce. */
#define EXCHANGE_SMALL_BYTES ((size_t)64 << 10)
#define EXCHANGE_SMALL_NEAR_BYTES ((size_t)512 << 10)
#define EXCHANGE_SMALL_PAIR_BYTES ((size_t)1 << 20)

enum exchange_kind {
    EXCHANGE_BROADCAST,
    EXCHANGE_SCATTER, /* the first half of a long broadcast between islands */
    EXCHANGE_ALLGATHER,
    EXCHANGE_ALLTOALL,
    EXCHANGE_ALLTOALLV,
    EXCHANGE_REDUCE_SCATTER,
    EXCHANGE_ALLREDUCE,
};

/* One side of an alltoallv, in elements, by rank. */
struct varied {
    const size_t *counts;
    const size_t *offsets;
};

struct exchange {
    enum exchange_kind kind;
    yonder_team handle;
    char *dst;
    const char *src;
    size_t bytes; /* the call's count, or for alltoallv one element's */
    int root;
    yonder_type type;
    yonder_op op;
    struct varied received, sent;
    struct caller caller;
    /* exchange_prepare fills in the rest. Member r's slice starts at r * slice_bytes, and is cut
     * short at total_bytes. */
    const struct team *team;
    size_t slice_bytes;
    size_t total_bytes;
    bool is_whole;       /* every member's slice is all of it */
    bool is_staged;      /* whatever the buffers are. In a mapped team it is then one step. */
    uint32_t parts_log2; /* see parts.h */
};

INLINE struct exchange exchange_of(enum exchange_kind kind, yonder_team team, void *dst,
                                   const void *src, size_t bytes, yonder_group group,
                                   yonder_site site) {
    const enum wait_reason reasons[] = {
        [EXCHANGE_BROADCAST] = WAIT_BROADCAST,
        [EXCHANGE_ALLGATHER] = WAIT_ALLGATHER,
        [EXCHANGE_ALLTOALL] = WAIT_ALLTOALL,
        [EXCHANGE_ALLTOALLV] = WAIT_ALLTOALLV,
        [EXCHANGE_REDUCE_SCATTER] = WAIT_REDUCE_SCATTER,
        [EXCHANGE_ALLREDUCE] = WAIT_ALLREDUCE,
    };
    return (struct exchange){kind, team, dst, src, bytes, .caller = {group, reasons[kind], site}};
}

INLINE struct exchange exchange_of_reduction(enum exchange_kind kind, yonder_team team,
                                             struct reduction whole, yonder_group group,
                                             yonder_site site) {
    require_count(whole.count, site);
    struct exchange exchange = exchange_of(kind, team, whole.dst, whole.src,
                                           whole.count * type_bytes(whole.type), group, site);
    exchange.type = whole.type;
    exchange.op = whole.op;
    return exchange;
}

/* Whether the caller's `src` is read. It needs `team`. */
INLINE bool exchange_sends(const struct exchange *exchange) {
    return exchange->kind != EXCHANGE_BROADCAST || exchange->root == exchange->team->rank;
}

INLINE enum deed exchange_deed(const struct exchange *exchange) {
    _Static_assert(WAIT_ALLTOALLV - WAIT_ALLREDUCE == DEED_ALLTOALLV - DEED_ALLREDUCE,
                   "both list the collectives in one order");
    return (enum deed)(DEED_ALLREDUCE + (int)exchange->caller.reason - WAIT_ALLREDUCE);
}

/* Counts what the caller has given the other members. The exchange must have begun. */
INLINE void exchange_observe(const struct exchange *exchange) {
    if (is_counted(exchange->caller.group) && exchange_sends(exchange))
        stats_share(exchange_deed(exchange), exchange->handle, exchange->bytes,
                    exchange->sent.counts, exchange->caller.site);
}

/* All of a program's call, by one group. This and exchange_finish use `exchange` up, since copies
 * would take a kernel past its first KiB of stack. */
void exchange_run(struct exchange *exchange);

INLINE void exchange_run_observed(struct exchange exchange) {
    OBSERVE(exchange_deed(&exchange), exchange.caller.group, exchange.caller.site);
    exchange_run(&exchange);
}

/* The rest of it, once the members have sent any headers and met. */
void exchange_finish(struct exchange *exchange);

#endif
