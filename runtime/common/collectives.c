/* Collectives that the calling threads carry out themselves, on the host or in a kernel. */
#include "common/bulk.h"
#include "common/collective.h"
#include "common/exchange.h"
#include "common/pairs.h"

#include <yonder/core.h>

NOINLINE void round_run_outlined(struct round *round) { round_run(round); }

void yonder_core_sync_with(const int *pes, size_t count, yonder_group group, yonder_site site) {
    OBSERVE(DEED_SYNC_WITH, group, site);
    require_running(site);
    pairs_require_list(pes, count, site);
    pairs_run(pes, count, PAIRS_MEET, group, site);
}

void yonder_core_barrier(yonder_team team, yonder_group group, yonder_site site) {
    OBSERVE(DEED_BARRIER, group, site);
    collective_barrier(team, (struct caller){group, WAIT_BARRIER, site});
}

/* Host code's buffers in GPU memory. It takes the same round as a PE whose buffers are not. */
INLINE void allreduce_through_stack(yonder_team team, struct reduction whole,
                                    struct caller caller) {
    uint64_t copy[TEAM_MOST_PACKETS / 2];
    const size_t bytes = whole.count * type_bytes(whole.type);
    bulk_copy(copy, whole.src, bytes, crew_of_all(caller.group), caller.site);
    collective_allreduce(team, (struct reduction){copy, copy, whole.count, whole.type, whole.op},
                         false, caller);
    bulk_copy(whole.dst, copy, bytes, crew_of_all(caller.group), caller.site);
}

INLINE void allreduce(yonder_team team, void *dst, const void *src, size_t count, yonder_type type,
                      yonder_op op, bool is_loose, yonder_group group, yonder_site site) {
    const struct reduction whole = {dst, src, count, type, op};
    const struct caller caller = {group, WAIT_ALLREDUCE, site};
    reduction_require_valid(whole, site);
    require_buffer(dst, count, site);
    require_buffer(src, count, site);
    if (!collective_is_one_round(team, whole)) {
        exchange_run_observed(exchange_of_reduction(EXCHANGE_ALLREDUCE, team, whole, group, site));
        return;
    }
    OBSERVE(DEED_ALLREDUCE, group, site);
    observe_share(DEED_ALLREDUCE, team, count * type_bytes(type), NULL, group, site);
    if (!count || (is_addressable(dst) && is_addressable(src)))
        collective_allreduce(team, whole, is_loose, caller);
    else
        allreduce_through_stack(team, whole, caller);
}

void yonder_core_allreduce(yonder_team team, void *dst, const void *src, size_t count,
                           yonder_type type, yonder_op op, yonder_group group, yonder_site site) {
    allreduce(team, dst, src, count, type, op, false, group, site);
}

void yonder_core_loose_allreduce(yonder_team team, void *dst, const void *src, size_t count,
                                 yonder_type type, yonder_op op, yonder_group group,
                                 yonder_site site) {
    allreduce(team, dst, src, count, type, op, true, group, site);
}

void yonder_core_reduce_scatter(yonder_team team, void *dst, const void *src, size_t count,
                                yonder_type type, yonder_op op, yonder_group group,
                                yonder_site site) {
    exchange_run_observed(exchange_of_reduction(
        EXCHANGE_REDUCE_SCATTER, team, (struct reduction){dst, src, count, type, op}, group, site));
}

void yonder_core_broadcast(yonder_team team, void *dst, const void *src, size_t bytes, int root,
                           yonder_group group, yonder_site site) {
    struct exchange exchange = exchange_of(EXCHANGE_BROADCAST, team, dst, src, bytes, group, site);
    exchange.root = root;
    exchange_run_observed(exchange);
}

void yonder_core_allgather(yonder_team team, void *dst, const void *src, size_t bytes,
                           yonder_group group, yonder_site site) {
    exchange_run_observed(exchange_of(EXCHANGE_ALLGATHER, team, dst, src, bytes, group, site));
}

void yonder_core_alltoall(yonder_team team, void *dst, const void *src, size_t bytes,
                          yonder_group group, yonder_site site) {
    exchange_run_observed(exchange_of(EXCHANGE_ALLTOALL, team, dst, src, bytes, group, site));
}

void yonder_core_alltoallv(yonder_team team, void *dst, const size_t *dst_counts,
                           const size_t *dst_offsets, const void *src, const size_t *src_counts,
                           const size_t *src_offsets, size_t element_bytes, yonder_group group,
                           yonder_site site) {
    struct exchange exchange =
        exchange_of(EXCHANGE_ALLTOALLV, team, dst, src, element_bytes, group, site);
    exchange.received = (struct varied){dst_counts, dst_offsets};
    exchange.sent = (struct varied){src_counts, src_offsets};
    exchange_run_observed(exchange);
}
