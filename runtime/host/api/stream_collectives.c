/* Collectives on a stream. */
#include "common/collective.h"
#include "common/pairs.h"
#include "common/parts.h"
#include "common/short_step.h"
#include "host/api/stream.h"
#include "host/base/array.h"
#include "host/gpu/gpu.h"
#include "host/job/job.h"

#include <yonder/core.h>

/* Up to this size for each, a few blocks do so sooner than a second kernel can start. */
#define FEW_BYTES ((size_t)192 << 10)
/* Only the GPU knows an alltoallv's counts. */
#define VARIED_BYTES ((size_t)4 << 20)

static const struct team *enter(yonder_team handle, yonder_site site) {
    const struct team *const team = team_find(handle, site);
    stream_require_gpu(team->size == state_get().n_pes, site);
    return team;
}

static void require_buffers(const struct exchange *exchange, yonder_stream stream) {
    const yonder_site site = exchange->caller.site;
    const bool is_varied = exchange->kind == EXCHANGE_ALLTOALLV;
    if (is_varied ? exchange->dst != NULL : exchange->bytes != 0)
        stream_require_reach(exchange->dst, stream, site);
    if (is_varied ? exchange->src != NULL : exchange->bytes && exchange_sends(exchange))
        stream_require_reach(exchange->src, stream, site);
    const size_t *const lists[] = {exchange->sent.counts, exchange->sent.offsets,
                                   exchange->received.counts, exchange->received.offsets};
    for (size_t i = 0; i < COUNT_OF(lists) && is_varied; i++)
        stream_require_reach(lists[i], stream, site);
}

/* Blocks that wait for a member to arrive must leave room for other streams' collectives, which
 * that member may be waiting in. So they are few: those of seven streams, each with the next kernel
 * admitted, fit on the GPU. */
static unsigned few_blocks(const struct exchange *exchange) {
    const size_t most = (size_t)gpu_multiprocessors() / (exchange->handle == YONDER_WORLD ? 4 : 8);
    return 1U << min_size(exchange->parts_log2, log2_below(most));
}

/* Only the world's description is at hand before a kernel's turn. */
static bool is_short(const struct exchange *exchange, struct short_step *step) {
    return exchange->is_staged && exchange->handle == YONDER_WORLD &&
           short_step_plan(exchange, STREAM_BLOCK_THREADS, step);
}

/* The members need not agree on their kernels. */
static void launch(struct exchange exchange, yonder_stream stream) {
    const yonder_site site = exchange.caller.site;
    const struct team *const team = exchange.team = enter(exchange.handle, site);
    const struct yonder_window window = job.heaps[YONDER_MEMORY_DEVICE].window;
    const bool is_mapped = team_is_mapped(team, window);
    OBSERVE_QUEUED(exchange_deed(&exchange), site);
    exchange_prepare(&exchange, is_mapped);
    require_buffers(&exchange, stream);
    const size_t members = (size_t)team->size;
    const size_t bytes =
        exchange.kind == EXCHANGE_ALLTOALLV ? VARIED_BYTES : exchange.slice_bytes * members;
    const unsigned few = is_mapped ? few_blocks(&exchange) : 1;
    const unsigned threads =
        stream_block(max_size(bytes / few / sizeof(word128), members * 32)).threads;
    const void *const shared =
        exchange.kind == EXCHANGE_REDUCE_SCATTER ? exchange.src : exchange.dst;
    void *arguments[] = {&exchange};
    exchange.caller.site = (yonder_site)stream_site(site);
    struct short_step step;
    if (is_mapped && is_short(&exchange, &step)) {
        kernel_launch(reduces(&exchange) ? KERNEL_SHORT_REDUCE : KERNEL_SHORT_COPY,
                      stream_block(members << step.crew_log2), stream, (void *[]){&exchange, &step},
                      site);
    } else if (is_mapped && exchange.is_staged) {
        kernel_launch(KERNEL_STEP, (struct kernel_size){few, threads}, stream, arguments, site);
    } else if (!is_mapped || !window_holds(window, shared)) {
        kernel_launch(KERNEL_EXCHANGE, stream_block(bytes / sizeof(word128) + members), stream,
                      arguments, site);
    } else if (!exchange_sends(&exchange)) {
        kernel_launch(KERNEL_DIRECT, (struct kernel_size){1, threads}, stream, arguments, site);
    } else if (bytes <= few * FEW_BYTES) {
        kernel_launch(KERNEL_DIRECT, (struct kernel_size){few, threads}, stream, arguments, site);
    } else {
        kernel_launch(KERNEL_BEGIN, (struct kernel_size){1, threads}, stream, arguments, site);
        kernel_launch(KERNEL_MOVE, stream_spread(bytes), stream, arguments, site);
    }
}

void yonder_core_barrier_on_stream(yonder_team team, yonder_stream stream, yonder_site site) {
    const int size = enter(team, site)->size;
    uintptr_t kernel_site = stream_site(site);
    OBSERVE_QUEUED(DEED_BARRIER, site);
    /* A team of one still quiets. */
    if (state_get().n_pes > 1)
        kernel_launch(KERNEL_BARRIER, stream_block((size_t)size), stream,
                      (void *[]){&team, &kernel_site}, site);
}

static void allreduce(yonder_team team, void *dst, const void *src, size_t count, yonder_type type,
                      yonder_op op, int is_loose, yonder_stream stream, yonder_site site) {
    struct reduction whole = {dst, src, count, type, op};
    reduction_require_valid(whole, site);
    const struct team *const members = enter(team, site);
    uintptr_t kernel_site = stream_site(site);
    if (!collective_is_one_round(team, whole)) {
        launch(exchange_of_reduction(EXCHANGE_ALLREDUCE, team, whole, YONDER_BLOCK, site), stream);
        return;
    }
    OBSERVE_QUEUED(DEED_ALLREDUCE, site);
    is_loose = is_loose && count;
    if (count) {
        stream_require_reach(dst, stream, site);
        stream_require_reach(src, stream, site);
    }
    /* A further warp meets the members while the first combines. */
    if (state_get().n_pes > 1 || dst != src)
        kernel_launch(
            KERNEL_ALLREDUCE,
            stream_block((max_size(count, 1) * packets_per_element(type) * (size_t)members->size) +
                         32),
            stream, (void *[]){&team, &whole, &is_loose, &kernel_site}, site);
}

void yonder_core_allreduce_on_stream(yonder_team team, void *dst, const void *src, size_t count,
                                     yonder_type type, yonder_op op, yonder_stream stream,
                                     yonder_site site) {
    allreduce(team, dst, src, count, type, op, false, stream, site);
}

void yonder_core_loose_allreduce_on_stream(yonder_team team, void *dst, const void *src,
                                           size_t count, yonder_type type, yonder_op op,
                                           yonder_stream stream, yonder_site site) {
    allreduce(team, dst, src, count, type, op, true, stream, site);
}

void yonder_core_reduce_scatter_on_stream(yonder_team team, void *dst, const void *src,
                                          size_t count, yonder_type type, yonder_op op,
                                          yonder_stream stream, yonder_site site) {
    launch(exchange_of_reduction(EXCHANGE_REDUCE_SCATTER, team,
                                 (struct reduction){dst, src, count, type, op}, YONDER_BLOCK, site),
           stream);
}

void yonder_core_broadcast_on_stream(yonder_team team, void *dst, const void *src, size_t bytes,
                                     int root, yonder_stream stream, yonder_site site) {
    struct exchange exchange =
        exchange_of(EXCHANGE_BROADCAST, team, dst, src, bytes, YONDER_BLOCK, site);
    exchange.root = root;
    launch(exchange, stream);
}

void yonder_core_allgather_on_stream(yonder_team team, void *dst, const void *src, size_t bytes,
                                     yonder_stream stream, yonder_site site) {
    launch(exchange_of(EXCHANGE_ALLGATHER, team, dst, src, bytes, YONDER_BLOCK, site), stream);
}

void yonder_core_alltoall_on_stream(yonder_team team, void *dst, const void *src, size_t bytes,
                                    yonder_stream stream, yonder_site site) {
    launch(exchange_of(EXCHANGE_ALLTOALL, team, dst, src, bytes, YONDER_BLOCK, site), stream);
}

void yonder_core_alltoallv_on_stream(yonder_team team, void *dst, const size_t *dst_counts,
                                     const size_t *dst_offsets, const void *src,
                                     const size_t *src_counts, const size_t *src_offsets,
                                     size_t element_bytes, yonder_stream stream, yonder_site site) {
    struct exchange exchange =
        exchange_of(EXCHANGE_ALLTOALLV, team, dst, src, element_bytes, YONDER_BLOCK, site);
    exchange.received = (struct varied){dst_counts, dst_offsets};
    exchange.sent = (struct varied){src_counts, src_offsets};
    launch(exchange, stream);
}

/* The list travels in the kernels' arguments. */
static void launch_pairs(const int *pes, size_t count, enum pairs_phase phase, yonder_stream stream,
                         yonder_site site) {
    uintptr_t kernel_site = stream_site(site);
    size_t next = 0;
    do {
        struct pairs_list list = {{0}};
        size_t listed = 0;
        for (; next < count && listed < PAIRS_PER_KERNEL; next++)
            if (pairs_entry_counts(pes, next, site))
                list.pes[listed++] = pes[next];
        kernel_launch(KERNEL_SYNC, stream_block(listed), stream,
                      (void *[]){&list, &listed, &phase, &kernel_site}, site);
    } while (next < count);
}

void yonder_core_sync_with_on_stream(const int *pes, size_t count, yonder_stream stream,
                                     yonder_site site) {
    stream_require_gpu(false, site);
    pairs_require_list(pes, count, site);
    OBSERVE_QUEUED(DEED_SYNC_WITH, site);
    if (count <= PAIRS_PER_KERNEL) {
        launch_pairs(pes, count, PAIRS_MEET, stream, site);
        return;
    }
    launch_pairs(pes, count, PAIRS_ARRIVE, stream, site);
    launch_pairs(pes, count, PAIRS_AWAIT, stream, site);
}
