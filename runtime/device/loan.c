#include "device/loan.h"

#include "device/engine.h"

/* The buffer is a latch for each slot, and then the slots. */
#define SLOTS 4U
#define LATCH_BYTES 8U
#define SLOT_ALIGN_BYTES 128U

/* Shared memory starts with whatever an earlier block left there, so a loan proves itself by a
 * stamp that only this block of this launch would write. */
static __attribute__((address_space(3), loader_uninitialized, aligned(16))) struct {
    uint64_t stamp; /* plus BUSY while a thread uses the buffer */
    uint32_t latches;
    uint32_t slot_bytes;
} loan;
#define BUSY 1U

INLINE uint64_t own_stamp(void) {
    uint64_t launch;
    __asm__("mov.u64 %0, %%gridid;" : "=l"(launch));
    return ((launch << 33) + ((uint64_t)block_index() << 1)) ^ 0x9e3779b97f4a7c16;
}

/* Returns the stamp that was there. It passes the buffer from thread to thread. */
INLINE uint64_t stamp_swap(uint64_t expected, uint64_t stamp) {
    __asm__ volatile("atom.acq_rel.cta.shared.cas.b64 %0, [%1], %2, %0;"
                     : "+l"(stamp)
                     : "r"(shared_offset((void *)&loan.stamp)), "l"(expected)
                     : "memory");
    return stamp;
}

INLINE void stamp_set(uint64_t stamp) {
    /* Release: pairs with the acquire in stamp_swap. */
    __asm__ volatile(
        "st.release.cta.shared.b64 [%0], %1;" ::"r"(shared_offset((void *)&loan.stamp)), "l"(stamp)
        : "memory");
}

INLINE uint32_t slots_after(uint32_t latches) {
    return (latches + (SLOTS * LATCH_BYTES) + SLOT_ALIGN_BYTES - 1) & -SLOT_ALIGN_BYTES;
}

void loan_open(void *buffer, size_t bytes) {
    const uint32_t latches = (shared_offset(buffer) + LATCH_BYTES - 1) & -LATCH_BYTES;
    const uint32_t head_bytes = slots_after(latches) - shared_offset(buffer);
    loan_close();
    if (bytes < head_bytes)
        return;
    loan.latches = latches;
    loan.slot_bytes = (uint32_t)(bytes - head_bytes) / SLOTS & -SLOT_ALIGN_BYTES;
    stamp_set(own_stamp());
}

void loan_close(void) {
    while (stamp_swap(own_stamp(), 0) == own_stamp() + BUSY)
        relax();
}

void loan_settle(enum settlement what) {
    if (what == SETTLE_SOURCES)
        ENGINE_AWAIT_SOURCES(0);
    else
        engine_await_stores();
}

/* From global memory to global memory. A piece is stored two steps after it was asked for, and its
 * slot is asked for again two steps after that. */
INLINE void relay(struct body body) {
    const uint32_t latches = loan.latches;
    const uint32_t slots = slots_after(latches);
    const uint32_t slot_bytes = loan.slot_bytes;
    size_t loaded = 0;
    size_t stored = 0;
#pragma nounroll
    for (uint32_t step = 0; stored < body.bytes; step++) {
        if (loaded < body.bytes) {
            const size_t bytes =
                body.bytes - loaded < slot_bytes ? body.bytes - loaded : slot_bytes;
            ENGINE_AWAIT_SOURCES(1);
            engine_load(slots + (step % SLOTS * slot_bytes), body.src + loaded, (uint32_t)bytes,
                        latches + (step % SLOTS * LATCH_BYTES));
            loaded += bytes;
        }
        if (step < 2)
            continue;
        const size_t bytes = body.bytes - stored < slot_bytes ? body.bytes - stored : slot_bytes;
        const uint32_t slot = (step - 2) % SLOTS;
        engine_await_load(latches + (slot * LATCH_BYTES), (step - 2) / SLOTS);
        engine_store(body.dst + stored, slots + (slot * slot_bytes), (uint32_t)bytes);
        stored += bytes;
    }
    engine_await_stores();
}

/* By the thread that has the buffer. */
static NOINLINE void copy_with_latches(void *dst, const void *src, size_t bytes) {
    for (uint32_t slot = 0; slot < SLOTS; slot++)
        latch_create(loan.latches + (slot * LATCH_BYTES));
    const struct body body = engine_begin(dst, src, bytes);
    if (is_shared(dst)) {
        engine_load(shared_offset(body.dst), body.src, (uint32_t)body.bytes, loan.latches);
        engine_await_load(loan.latches, 0);
    } else {
        relay(body);
    }
    for (uint32_t slot = 0; slot < SLOTS; slot++)
        latch_destroy(loan.latches + (slot * LATCH_BYTES));
}

INLINE bool try_with_latches(void *dst, const void *src, size_t bytes) {
    if (stamp_swap(own_stamp(), own_stamp() + BUSY) != own_stamp())
        return false;
    const bool has_room = is_shared(dst) || loan.slot_bytes >= ENGINE_LEAST_BYTES;
    if (has_room)
        copy_with_latches(dst, src, bytes);
    stamp_set(own_stamp());
    return has_room;
}

INLINE bool try_to_start_put(void *dst, const void *src, size_t bytes) {
    if ((stamp_swap(0, 0) & ~(uint64_t)BUSY) != own_stamp())
        return false;
    const struct body body = engine_begin(dst, src, bytes);
    engine_store(body.dst, shared_offset(body.src), (uint32_t)body.bytes);
    return true;
}

bool loan_copy(void *dst, const void *src, size_t bytes, yonder_blocking blocking,
               yonder_group group) {
    if (group > YONDER_BLOCK || !engine_can_copy(dst, src, bytes))
        return false;
    if (is_shared(src))
        return blocking == YONDER_NONBLOCKING &&
               group_share(group, group_rank(group) == 0 && try_to_start_put(dst, src, bytes));
    /* A whole block keeps as many bytes on their way as the buffer would. */
    if (group == YONDER_BLOCK || bytes < (size_t)group_size(group) * ENGINE_THREAD_BYTES ||
        !__nvvm_isspacep_global(src) || !(is_shared(dst) || __nvvm_isspacep_global(dst)))
        return false;
    return group_share(group, group_rank(group) == 0 && try_with_latches(dst, src, bytes));
}
