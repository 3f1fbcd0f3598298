/* The bulk copy engine of sm_90, which moves whole aligned words between shared and global memory.
 * One thread starts a copy, and only that thread can await a store. */
#ifndef DEVICE_ENGINE_H
#define DEVICE_ENGINE_H

#include "common/copy.h"

/* Below this size for each thread of a group, they are done before the engine would be. */
#define ENGINE_THREAD_BYTES 256U
#define ENGINE_LEAST_BYTES 1024U

INLINE bool is_shared(const void *address) { return __nvvm_isspacep_shared(address); }

INLINE uint32_t shared_offset(const void *address) {
    return (uint32_t)(uintptr_t)(__attribute__((address_space(3))) const void *)address;
}

INLINE bool engine_can_copy(const void *dst, const void *src, size_t bytes) {
    return bytes >= ENGINE_LEAST_BYTES && ((uintptr_t)dst ^ (uintptr_t)src) % sizeof(word128) == 0;
}

struct body {
    char *dst;
    const char *src;
    size_t bytes;
};

/* Copies the edges, and readies the engine for the words between them. */
INLINE struct body engine_begin(char *dst, const char *src, size_t bytes) {
    const uint32_t head = (uint32_t)(-(uintptr_t)dst % sizeof(word128));
    const uint32_t tail = (uint32_t)((bytes - head) % sizeof(word128));
    copy_alone(dst, src, head);
    copy_alone(dst + bytes - tail, src + bytes - tail, tail);
    /* The engine has a view of memory of its own. */
    __asm__ volatile("fence.proxy.async;" ::: "memory");
    return (struct body){dst + head, src + head, bytes - head - tail};
}

INLINE void engine_store(void *dst, uint32_t src, uint32_t bytes) {
    __asm__ volatile("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], %2;\n"
                     "cp.async.bulk.commit_group;" ::"l"(dst),
                     "r"(src), "r"(bytes)
                     : "memory");
}

/* Until the sources of all the caller's stores but the last `spared` have been read. */
#define ENGINE_AWAIT_SOURCES(spared)                                                               \
    __asm__ volatile("cp.async.bulk.wait_group.read " #spared ";" ::: "memory")

INLINE void engine_await_stores(void) {
    __asm__ volatile("cp.async.bulk.wait_group 0;" ::: "memory");
}

/* A latch is 8 bytes of shared memory, which count the bytes of one load at a time. */
INLINE void latch_create(uint32_t latch) {
    __asm__ volatile("mbarrier.init.shared::cta.b64 [%0], 1;" ::"r"(latch) : "memory");
}

INLINE void latch_destroy(uint32_t latch) {
    __asm__ volatile("mbarrier.inval.shared::cta.b64 [%0];" ::"r"(latch) : "memory");
}

INLINE void engine_load(uint32_t dst, const void *src, uint32_t bytes, uint32_t latch) {
    __asm__ volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%3], %2;\n"
                     "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes "
                     "[%0], [%1], %2, [%3];" ::"r"(dst),
                     "l"(src), "r"(bytes), "r"(latch)
                     : "memory");
}

/* `use` counts the latch's earlier loads. No other PE takes part, so this is not a wait of
 * common/wait.h. */
INLINE void engine_await_load(uint32_t latch, uint32_t use) {
    /* NOLINTNEXTLINE(bugprone-infinite-loop): the assembly sets it. */
    for (uint32_t is_done = 0; !is_done;)
        __asm__ volatile("{ .reg .pred p; mbarrier.try_wait.parity.shared::cta.b64 p, [%1], %2;"
                         " selp.u32 %0, 1, 0, p; }"
                         : "=r"(is_done)
                         : "r"(latch), "r"(use % 2)
                         : "memory");
}

/* For a thread or a warp whose source is in shared memory. False, in all of them, if they must
 * copy it themselves. For an older GPU the plugin leaves no more of it than that. */
bool engine_put(void *dst, const void *src, size_t bytes, yonder_group group);

#endif
