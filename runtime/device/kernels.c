/* The runtime's own kernels, other than the collectives'. Most are behind stream calls. They are
 * compiled into libyonder.so. */
#include "common/bulk.h"
#include "common/pairs.h"
#include "device/chores.h"
#include "device/kernel.h"
#include "device/move.h"

#include <yonder/check_abi.h>
#include <yonder/core.h>

__attribute__((address_space(4), loader_uninitialized)) struct device_module __yonder_module;

/* These kernels lend no shared memory. */
void loan_settle(enum settlement what) { (void)what; }

/* A kernel whose threads never synchronise can use YONDER_GRID without a cooperative launch. */

KERNEL void yonder_transfer_kernel(void *local, void *address, size_t bytes, int pe, int puts,
                                   yonder_site site) {
    move_bytes(local, address, bytes, pe, puts, YONDER_GRID, site);
}

KERNEL void yonder_store_kernel(void *address, uint64_t value, size_t bytes, int pe,
                                yonder_site site) {
    kernel_take_turn();
    __yonder_store(address, value, (uint32_t)bytes, pe, site);
}

KERNEL void yonder_box_kernel(struct box box, int pe, int puts, yonder_site site) {
    move_box(&box, pe, puts, YONDER_GRID, site);
}

KERNEL void yonder_put_signal_kernel(void *dst, const void *src, size_t bytes, uint64_t *signal,
                                     uint64_t value, yonder_signal_op op, int pe,
                                     yonder_site site) {
    kernel_take_turn();
    move_bytes((void *)src, dst, bytes, pe, true, YONDER_BLOCK, site);
    yonder_core_signal(signal, value, op, pe, YONDER_BLOCK, site);
}

KERNEL void yonder_wait_kernel(const void *words, size_t count, const int *skip, yonder_type type,
                               yonder_cmp cmp, uint64_t value, const void *values,
                               yonder_site site) {
    kernel_take_turn();
    yonder_core_watch_each(words, count, NULL, skip, type, cmp, value, values, YONDER_ALL,
                           YONDER_BLOCKING, site);
}

KERNEL void yonder_fence_kernel(yonder_site site) {
    kernel_take_turn();
    yonder_core_fence(YONDER_THREAD, site);
}

KERNEL void yonder_quiet_kernel(yonder_site site) {
    kernel_take_turn();
    yonder_core_quiet(YONDER_THREAD, site);
}

KERNEL void yonder_sync_kernel(struct pairs_list list, size_t count, enum pairs_phase phase,
                               yonder_site site) {
    kernel_take_turn();
    OBSERVE(DEED_SYNC_WITH, YONDER_BLOCK, site);
    pairs_run(list.pes, count, phase, YONDER_BLOCK, site);
}

/* For a host call's reduction of GPU memory. */
KERNEL void yonder_pull_kernel(yonder_team team, struct reduction part, int to_all,
                               yonder_site site) {
    bulk_pull(team_find(team, site), part, to_all, YONDER_GRID, site);
}

KERNEL void yonder_check_kernel(uint32_t what, yonder_team team, uint64_t count, int root,
                                struct site_copy where) {
    __yonder_check_collective(what, team, count, root, YONDER_THREAD,
                              where.site ? where.text : NULL);
}

/* For what a copy engine moves. */
KERNEL void yonder_stats_kernel(enum deed deed, int pe, uint64_t bytes, yonder_site site) {
    observe_move(deed, pe, bytes, YONDER_THREAD, site);
}

/* The service kernel stays a moment in case more chores come, but never so long that it would hold
 * up a program that synchronises the device. */
#define LINGER_NS 100000
#define LIFETIME_NS 2000000

KERNEL void yonder_service_kernel(uint64_t number) {
    const bool leads = group_rank(YONDER_WARP) == 0;
    while (leads && !chores_try_lock())
        give_way(LINGER_NS);
    group_sync(YONDER_WARP);
    const uint64_t born_ns = warp_share_wide(clock_ns(), 0);
    for (uint64_t now_ns = born_ns, busy_ns = born_ns;
         now_ns - busy_ns < LINGER_NS && now_ns - born_ns < LIFETIME_NS;) {
        const bool served = chores_run(YONDER_WARP);
        now_ns = warp_share_wide(clock_ns(), 0);
        busy_ns = served ? now_ns : busy_ns;
    }
    if (leads) {
        chores_unlock();
        store_relaxed(&state_get().chores->kernels_finished, number);
    }
}
