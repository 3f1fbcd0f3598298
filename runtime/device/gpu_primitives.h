/* The GPU's side of common/primitives.h. Memory operations are inline PTX, because Clang drops the
 * scope and order of some atomics. */
#ifndef DEVICE_GPU_PRIMITIVES_H
#define DEVICE_GPU_PRIMITIVES_H

#include "common/primitives.h"

/* A yonder_device_module, with its runtime_state spelt out. */
struct device_module {
    uint64_t header[offsetof(struct yonder_device_module, window) / sizeof(uint64_t)];
    struct yonder_window window;
    struct pe_state state;
};
_Static_assert(offsetof(struct device_module, state) ==
                   offsetof(struct yonder_device_module, runtime_state),
               "the two views of a module agree");

/* The plugin defines this in each CUDA file, and kernels.c for the library's own kernels. */
extern __attribute__((address_space(4))) struct device_module __yonder_module;

INLINE struct pe_state state_get(void) { return __yonder_module.state; }
INLINE struct yonder_window window_get(void) {
    struct yonder_window window = __yonder_module.window;
    window.count = __yonder_module.state.mapped_count;
    return window;
}

#define WARP_THREADS 32U

INLINE uint32_t block_rank(void) {
    return __nvvm_read_ptx_sreg_tid_x() +
           (__nvvm_read_ptx_sreg_ntid_x() *
            (__nvvm_read_ptx_sreg_tid_y() +
             (__nvvm_read_ptx_sreg_ntid_y() * __nvvm_read_ptx_sreg_tid_z())));
}

INLINE uint32_t block_size(void) {
    return __nvvm_read_ptx_sreg_ntid_x() * __nvvm_read_ptx_sreg_ntid_y() *
           __nvvm_read_ptx_sreg_ntid_z();
}

INLINE uint32_t block_index(void) {
    return __nvvm_read_ptx_sreg_ctaid_x() +
           (__nvvm_read_ptx_sreg_nctaid_x() *
            (__nvvm_read_ptx_sreg_ctaid_y() +
             (__nvvm_read_ptx_sreg_nctaid_y() * __nvvm_read_ptx_sreg_ctaid_z())));
}

INLINE uint32_t block_count(void) {
    return __nvvm_read_ptx_sreg_nctaid_x() * __nvvm_read_ptx_sreg_nctaid_y() *
           __nvvm_read_ptx_sreg_nctaid_z();
}

INLINE uint32_t group_rank(yonder_group group) {
    if (group == YONDER_THREAD)
        return 0;
    if (group == YONDER_GRID)
        return (block_index() * block_size()) + block_rank();
    return group == YONDER_WARP ? block_rank() % WARP_THREADS : block_rank();
}

INLINE uint32_t group_size(yonder_group group) {
    if (group == YONDER_THREAD)
        return 1;
    if (group == YONDER_BLOCK)
        return block_size();
    if (group == YONDER_GRID)
        return block_count() * block_size();
    /* A block's last warp may be short. */
    const uint32_t from_here = block_size() - (block_rank() / WARP_THREADS * WARP_THREADS);
    return from_here < WARP_THREADS ? from_here : WARP_THREADS;
}

INLINE void warp_sync(uint32_t lanes) {
    __asm__ volatile("bar.warp.sync %0;" ::"r"(lanes) : "memory");
}

INLINE uint32_t warp_share(uint32_t lanes, uint32_t value, uint32_t from) {
    __asm__ volatile("shfl.sync.idx.b32 %0, %0, %1, 31, %2;" : "+r"(value) : "r"(from), "r"(lanes));
    return value;
}

INLINE uint64_t warp_share_wide(uint64_t value, uint32_t from) {
    return (uint64_t)warp_share(~0U, (uint32_t)(value >> 32), from) << 32 |
           warp_share(~0U, (uint32_t)value, from);
}

INLINE uint32_t warp_votes(uint32_t lanes, bool vote) {
    uint32_t votes = vote;
    __asm__ volatile("{ .reg .pred p; setp.ne.u32 p, %0, 0; vote.sync.ballot.b32 %0, p, %1; }"
                     : "+r"(votes)
                     : "r"(lanes));
    return votes;
}

/* Synchronises the block. */
INLINE bool block_agrees(bool vote) { return __nvvm_bar0_and(vote); }

/* In grid.c. */
void grid_sync(yonder_site site);
uint64_t grid_share(uint64_t value);

INLINE void group_sync(yonder_group group) {
    if (group == YONDER_WARP)
        warp_sync(~0U);
    else if (group == YONDER_BLOCK)
        __syncthreads();
    else if (group == YONDER_GRID)
        grid_sync(NULL);
}

INLINE void group_enter(yonder_group group, yonder_site site) {
    if (UNLIKELY((uint32_t)group > YONDER_GRID))
        fault_raise(FAULT_BAD_GROUP, group, 0, site);
    if (group == YONDER_GRID)
        grid_sync(site);
    else
        group_sync(group);
}

INLINE uint64_t group_share(yonder_group group, uint64_t value) {
    static __attribute__((address_space(3), loader_uninitialized)) uint64_t shared;
    if (group == YONDER_THREAD)
        return value;
    if (group == YONDER_GRID)
        return grid_share(value);
    if (group == YONDER_WARP) {
        group_sync(group);
        return warp_share_wide(value, 0);
    }
    if (block_rank() == 0)
        shared = value;
    group_sync(group);
    value = shared;
    group_sync(group);
    return value;
}

INLINE bool is_addressable(const void *address) {
    (void)address;
    return true;
}

/* On a word in GPU memory, for this GPU's threads only. */
INLINE bool lock_try(uint32_t *lock) {
    uint32_t held = 0;
    __asm__ volatile("ld.relaxed.gpu.global.b32 %0, [%1];" : "=r"(held) : "l"(lock) : "memory");
    if (held)
        return false;
    /* Acquire: pairs with the release in lock_release. */
    __asm__ volatile("atom.acquire.gpu.global.exch.b32 %0, [%1], 1;"
                     : "=r"(held)
                     : "l"(lock)
                     : "memory");
    return !held;
}

INLINE void lock_release(uint32_t *lock) {
    /* Release: pairs with the acquire in lock_try. */
    __asm__ volatile("st.release.gpu.global.b32 [%0], 0;" ::"l"(lock) : "memory");
}

/* So are these two, which count the kernel's blocks. For the last they return true, and leave 0. */
INLINE bool block_count_in(uint32_t *counter) {
    uint32_t before;
    __asm__ volatile("atom.relaxed.gpu.global.inc.u32 %0, [%1], %2;"
                     : "=r"(before)
                     : "l"(counter), "r"(block_count() - 1)
                     : "memory");
    return before == block_count() - 1;
}

/* The last block has also acquired what the others wrote. All threads call. */
INLINE bool block_is_last(uint32_t *counter) {
    uint32_t before = block_count() - 1;
    group_sync(YONDER_BLOCK);
    if (block_rank() == 0)
        __asm__ volatile("atom.acq_rel.gpu.global.inc.u32 %0, [%1], %0;"
                         : "+r"(before)
                         : "l"(counter)
                         : "memory");
    return block_agrees(before == block_count() - 1);
}

INLINE uint64_t load_relaxed(const uint64_t *word) {
    uint64_t value;
    __asm__ volatile("ld.relaxed.sys.global.b64 %0, [%1];" : "=l"(value) : "l"(word) : "memory");
    return value;
}

INLINE uint64_t load_acquire(const uint64_t *word) {
    uint64_t value;
    __asm__ volatile("ld.acquire.sys.global.b64 %0, [%1];" : "=l"(value) : "l"(word) : "memory");
    return value;
}

INLINE void store_relaxed(uint64_t *word, uint64_t value) {
    __asm__ volatile("st.relaxed.sys.global.b64 [%0], %1;" ::"l"(word), "l"(value) : "memory");
}

INLINE void fence_release(void) { __asm__ volatile("fence.acq_rel.sys;" ::: "memory"); }

INLINE void fence_acquire(void) { fence_release(); }
INLINE void fence_seq_cst(void) { __asm__ volatile("fence.sc.sys;" ::: "memory"); }

/* X(operation, type, instruction, register constraint, C type of the bits) */
/* clang-format off */
#define INTEGER_ATOMICS(X, op, signed_32, unsigned_32, signed_64, unsigned_64)                     \
    X(op, YONDER_INT32, signed_32, "r", uint32_t)                                                  \
    X(op, YONDER_UINT32, unsigned_32, "r", uint32_t)                                               \
    X(op, YONDER_INT64, signed_64, "l", uint64_t)                                                  \
    X(op, YONDER_UINT64, unsigned_64, "l", uint64_t)
/* clang-format on */
#define NATIVE_ATOMICS(X)                                                                          \
    INTEGER_ATOMICS(X, SWAP, "exch.b32", "exch.b32", "exch.b64", "exch.b64")                       \
    INTEGER_ATOMICS(X, ADD, "add.u32", "add.u32", "add.u64", "add.u64")                            \
    INTEGER_ATOMICS(X, AND, "and.b32", "and.b32", "and.b64", "and.b64")                            \
    INTEGER_ATOMICS(X, OR, "or.b32", "or.b32", "or.b64", "or.b64")                                 \
    INTEGER_ATOMICS(X, XOR, "xor.b32", "xor.b32", "xor.b64", "xor.b64")                            \
    INTEGER_ATOMICS(X, MIN, "min.s32", "min.u32", "min.s64", "min.u64")                            \
    INTEGER_ATOMICS(X, MAX, "max.s32", "max.u32", "max.s64", "max.u64")                            \
    X(INC_WRAP, YONDER_UINT32, "inc.u32", "r", uint32_t)                                           \
    X(DEC_WRAP, YONDER_UINT32, "dec.u32", "r", uint32_t)                                           \
    X(ADD, YONDER_FLOAT16, "add.noftz.f16", "h", uint16_t)                                         \
    X(ADD, YONDER_FLOAT32, "add.f32", "r", uint32_t)                                               \
    X(ADD, YONDER_FLOAT64, "add.f64", "l", uint64_t)

INLINE bool atomic_native(void *address, enum yonder_atomic_op op, yonder_type type,
                          uint64_t operand, uint64_t *old) {
#define TRY_ATOMIC(name, tag, instruction, constraint, bits)                                       \
    if (op == YONDER_ATOMIC_##name && type == (tag)) {                                             \
        bits before;                                                                               \
        __asm__ volatile("atom.relaxed.sys.global." instruction " %0, [%1], %2;"                   \
                         : "=" constraint(before)                                                  \
                         : "l"(address), constraint((bits)operand)                                 \
                         : "memory");                                                              \
        *old = before;                                                                             \
        return true;                                                                               \
    }
    NATIVE_ATOMICS(TRY_ATOMIC)
#undef TRY_ATOMIC
    return false;
}

INLINE uint64_t clock_ns(void) {
    uint64_t now_ns;
    __asm__ volatile("mov.u64 %0, %%globaltimer;" : "=l"(now_ns));
    return now_ns;
}

INLINE uint64_t wait_clock_ns(void) { return clock_ns(); }

/* Reads of one address across PCIe go one at a time, so if every waiting warp read the board at
 * each poll, they would queue for milliseconds. */
INLINE bool board_is_due(uint64_t now_ns) { return (uint32_t)now_ns / 1024 % 32 == 0; }

bool gpu_serve(void);

/* The registers of a function that is called directly add to the kernel's. Called through a
 * pointer, it saves what it needs on the stack instead, and only when it runs. But every kernel
 * that calls through a pointer gets the registers of the neediest such function in its file. */
#define OUT_OF_LINE(function)                                                                      \
    ({                                                                                             \
        __typeof__(&(function)) pointer = function;                                                \
        __asm__("" : "+l"(pointer));                                                               \
        pointer;                                                                                   \
    })

INLINE bool serve_others(void) { return OUT_OF_LINE(gpu_serve)(); }

/* See loan.h. */
void loan_settle(enum settlement what);
INLINE void settle_puts(enum settlement what) { loan_settle(what); }

/* The proxy sends as soon as the ring is empty. */
INLINE void network_push(void) {}

INLINE void relax(void) {}

INLINE void give_way(uint32_t waited_ns) {
    /* Thousands of warps may be waiting, and must leave PCIe to those that have work. */
    const uint32_t sleep_ns = waited_ns / 32;
    __asm__ volatile("nanosleep.u32 %0;" ::"r"(sleep_ns < 500000 ? sleep_ns : 500000));
}

#endif
