/* The CPU's side of common/primitives.h. */
#ifndef PRIMITIVES_CPU_PRIMITIVES_H
#define PRIMITIVES_CPU_PRIMITIVES_H

#include "common/primitives.h"
#include "host/base/clock.h"

#include <pthread.h>

extern struct pe_state cpu_state;
/* The node has more PEs than processors, so spinning would only delay the awaited PE. */
extern bool cpu_is_crowded;
/* See common/observe.h. */
extern bool cpu_is_observed;

#define WARP_THREADS 1U

/* Lets CPU threads stand in for a warp or a block, so that tests can run the group algorithms. */
struct cpu_group {
    uint32_t rank;
    uint32_t size;
    pthread_barrier_t *barrier;
    uint64_t *shared;
};
extern _Thread_local struct cpu_group cpu_group;

/* Puts a FAULT_CHECK into words, and ends the job. */
extern void (*cpu_report_check)(int64_t first, int64_t second, yonder_site site);

uint64_t cpu_running_ns(void);
void cpu_give_way(uint32_t waited_ns);
bool cpu_serve(void);
void cpu_network_push(void);
bool cpu_can_address(const void *address);

INLINE struct pe_state state_get(void) { return cpu_state; }
/* Generated code has its own copy, __yonder_host_window, which can be closed to it for a time. */
extern struct yonder_window cpu_window;
INLINE struct yonder_window window_get(void) { return cpu_window; }

INLINE uint32_t group_rank(yonder_group group) {
    return group == YONDER_THREAD ? 0 : cpu_group.rank;
}
INLINE uint32_t group_size(yonder_group group) {
    return group == YONDER_THREAD ? 1 : cpu_group.size;
}

INLINE void group_sync(yonder_group group) {
    if (group != YONDER_THREAD)
        pthread_barrier_wait(cpu_group.barrier);
}

INLINE void group_enter(yonder_group group, yonder_site site) {
    if (UNLIKELY(group != YONDER_THREAD && !cpu_group.size))
        fault_raise(FAULT_BAD_GROUP, group, 0, site);
    group_sync(group);
}

INLINE uint64_t group_share(yonder_group group, uint64_t value) {
    if (group == YONDER_THREAD)
        return value;
    if (cpu_group.rank == 0)
        *cpu_group.shared = value;
    group_sync(group);
    value = *cpu_group.shared;
    group_sync(group);
    return value;
}

INLINE bool is_addressable(const void *address) { return cpu_can_address(address); }

/* ThreadSanitizer cannot see the order that passes through another process, so all other PEs
 * together stand for one lock. Groups of threads that play PEs need no such help. */
#if __has_feature(thread_sanitizer)
#include <sanitizer/tsan_interface.h>
#define OTHER_PES(order) (cpu_group.size ? (void)0 : __tsan_##order(&cpu_is_crowded))
#else
#define OTHER_PES(order) (void)0
#endif

INLINE uint64_t load_relaxed(const uint64_t *word) {
    return __atomic_load_n(word, __ATOMIC_RELAXED);
}
INLINE uint64_t load_acquire(const uint64_t *word) {
    const uint64_t value = __atomic_load_n(word, __ATOMIC_ACQUIRE);
    OTHER_PES(acquire);
    return value;
}
INLINE void store_relaxed(uint64_t *word, uint64_t value) {
    __atomic_store_n(word, value, __ATOMIC_RELAXED);
}
INLINE void fence_release(void) {
    OTHER_PES(release);
    __atomic_thread_fence(__ATOMIC_RELEASE);
}
INLINE void fence_acquire(void) { __atomic_thread_fence(__ATOMIC_ACQUIRE); }
INLINE void fence_seq_cst(void) { __atomic_thread_fence(__ATOMIC_SEQ_CST); }

INLINE bool atomic_native(void *address, enum yonder_atomic_op op, yonder_type type,
                          uint64_t operand, uint64_t *old) {
    if (op != YONDER_ATOMIC_ADD || type != YONDER_UINT64)
        return false;
    *old = __atomic_fetch_add((uint64_t *)address, operand, __ATOMIC_RELAXED);
    return true;
}

INLINE uint64_t clock_ns(void) { return monotonic_ns(); }
INLINE uint64_t wait_clock_ns(void) { return cpu_running_ns(); }
INLINE bool board_is_due(uint64_t now_ns) {
    (void)now_ns;
    return true;
}

INLINE bool serve_others(void) { return cpu_serve(); }
INLINE void relax(void) {
#ifdef __x86_64__
    __builtin_ia32_pause();
#endif
}
INLINE void give_way(uint32_t waited_ns) { cpu_give_way(waited_ns); }
INLINE void settle_puts(enum settlement what) { (void)what; }
INLINE void network_push(void) { cpu_network_push(); }

#endif
