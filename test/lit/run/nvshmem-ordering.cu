// What NVSHMEM's fence, quiet and flush promise, and the barriers inside its group calls.
// REQUIRES: gpu
// LEVELS: O2
// RUN: %run -n 3 %program | grep -x 'all 3 PEs passed'
#include "Inputs/nvshmem-expect.h"

constexpr int count = 256;

struct Buffers {
    int source[count], dest[count], fetched[count];
    int flag;
};

static __host__ __device__ int datum(int pe, int round, int i) {
    return (((round * most_pes) + pe) * count) + i + 1;
}

static __device__ void fill(Buffers *at, int round) {
    // The elements go to other threads than those that a copy would give them to.
    for (int i = count - 1 - int(threadIdx.x); i >= 0; i -= int(blockDim.x))
        at->source[i] = datum(nvshmem_my_pe(), round, i);
}

static __device__ __noinline__ void expect_data(const int *data, int pe, int round) {
    for (int i = count - 1 - int(threadIdx.x); i >= 0; i -= int(blockDim.x))
        EXPECT_EQ(data[i], datum(pe, round, i));
}

static __device__ __noinline__ void signal_and_receive(Buffers *at, int round) {
    if (threadIdx.x == 0)
        nvshmem_int_p(&at->flag, round, pe_after(1));
    nvshmem_int_wait_until(&at->flag, NVSHMEM_CMP_EQ, round);
    expect_data(at->dest, pe_after(-1), round);
}

__global__ void fence_after_put(Buffers *at, int round) {
    fill(at, round);
    nvshmem_int_put_nbi(at->dest, at->source, count, pe_after(1));
    nvshmem_fence();
    signal_and_receive(at, round);
}

__global__ void one_fence_covers_the_block(Buffers *at, int round) {
    for (unsigned i = threadIdx.x; i < count; i += blockDim.x)
        nvshmem_int_p(at->dest + i, datum(nvshmem_my_pe(), round, int(i)), pe_after(1));
    __syncthreads();
    if (threadIdx.x == 0)
        nvshmem_fence();
    signal_and_receive(at, round);
}

// The data go to one PE and the flag to another, which then fetches them.
__global__ void quiet_orders_across_pes(Buffers *at, int round) {
    fill(at, round);
    nvshmem_int_put_nbi(at->dest, at->source, count, pe_after(1));
    nvshmem_quiet();
    nvshmem_int_p(&at->flag, round, pe_after(-1));
    nvshmem_int_wait_until(&at->flag, NVSHMEM_CMP_EQ, round);
    nvshmem_int_get_nbi(at->fetched, at->dest, count, pe_after(2));
    nvshmem_quiet();
    expect_data(at->fetched, pe_after(1), round);
}

enum Freeing { BY_FLUSH, BY_BLOCKING };

// Nothing but the calls themselves synchronises the threads around their use of the source.
template <int threads, Freeing freeing> __global__ void reuse_source(Buffers *at, int round) {
    const int next = pe_after(1);
    fill(at, round);
    if constexpr (freeing == BY_BLOCKING && threads == 1) {
        nvshmem_int_put(at->dest, at->source, count, next);
    } else if constexpr (freeing == BY_BLOCKING) {
        nvshmemx_int_put_block(at->dest, at->source, count, next);
#if HAS_NEWER_CALLS
    } else if constexpr (threads == 1) {
        nvshmem_int_put_nbi(at->dest, at->source, count, next);
        nvshmemx_flush();
    } else if constexpr (threads == 32) {
        nvshmemx_int_put_nbi_warp(at->dest, at->source, count, next);
        nvshmemx_flush_warp();
    } else {
        nvshmemx_int_put_nbi_block(at->dest, at->source, count, next);
        nvshmemx_flush_block();
#endif
    }
    fill(at, 0);
}

// The warps are groups of their own, each with its own arguments.
__global__ void put_by_warps(Buffers *at, int round) {
    fill(at, round);
    __syncthreads();
    const bool is_first = threadIdx.x < 32;
    const int first = is_first ? 0 : 5;
    nvshmemx_int_put_warp(at->dest + first, at->source + first, is_first ? 5 : count - 5,
                          pe_after(1));
}

__global__ void get_ends_with_a_barrier(Buffers *at, int round) {
    nvshmemx_int_get_block(at->fetched, at->dest, count, pe_after(1));
    expect_data(at->fetched, nvshmem_my_pe(), round);
}

static void fill_from_host(Buffers *at, int round) {
    int data[count];
    for (int i = 0; i < count; i++)
        data[i] = datum(nvshmem_my_pe(), round, i);
    copy(at->source, data, sizeof data);
}

static void expect_from_host(const int *address, int pe, int round) {
    int data[count];
    copy(data, address, sizeof data);
    int wrong = 0;
    for (int i = 0; i < count; i++)
        wrong += data[i] != datum(pe, round, i);
    EXPECT_EQ(wrong, 0);
}

static int begin(const char *name) {
    static int round;
    step("%s", name);
    nvshmem_barrier_all();
    return ++round;
}

static void check_kernels(Buffers *at) {
    const struct {
        const char *name;
        void (*kernel)(Buffers *, int);
        int threads;
    } rows[] = {{"nvshmem_fence in a thread", fence_after_put, 1},
                {"nvshmem_fence for a block", one_fence_covers_the_block, 96},
                {"nvshmem_quiet in a thread", quiet_orders_across_pes, 1},
                {"the source of nvshmem_int_put", reuse_source<1, BY_BLOCKING>, 1},
                {"the source of nvshmemx_int_put_block", reuse_source<96, BY_BLOCKING>, 96},
#if HAS_NEWER_CALLS
                {"nvshmemx_flush in a thread", reuse_source<1, BY_FLUSH>, 1},
                {"nvshmemx_flush_warp", reuse_source<32, BY_FLUSH>, 32},
                {"nvshmemx_flush_block", reuse_source<96, BY_FLUSH>, 96},
#endif
                {"nvshmemx_int_put_warp in two warps", put_by_warps, 64}};
    int round = 0;
    for (const auto &row : rows) {
        round = begin(row.name);
        row.kernel<<<1, row.threads, 0, stream>>>(at, round);
        nvshmemx_barrier_all_on_stream(stream);
        finish();
        expect_from_host(at->dest, pe_after(-1), round);
    }
    begin("the end of nvshmemx_int_get_block");
    get_ends_with_a_barrier<<<1, 96, 0, stream>>>(at, round);
    finish();
}

static void check_host(Buffers *at) {
    const int next = pe_after(1);
    int round = begin("nvshmem_fence on the host");
    fill_from_host(at, round);
    nvshmem_int_put_nbi(at->dest, at->source, count, next);
    nvshmem_fence();
    nvshmem_int_p(&at->flag, round, next);
    nvshmem_quiet();
    nvshmemx_int_wait_until_on_stream(&at->flag, NVSHMEM_CMP_EQ, round, stream);
    expect_from_host(at->dest, pe_after(-1), round);

#if HAS_NEWER_CALLS
    round = begin("nvshmemx_flush on the host");
    fill_from_host(at, round);
    nvshmem_int_put_nbi(at->dest, at->source, count, next);
    nvshmemx_flush();
    clear(at->source, sizeof at->source);
    nvshmem_barrier_all();
    expect_from_host(at->dest, pe_after(-1), round);

    round = begin("nvshmemx_flush_on_stream");
    fill_from_host(at, round);
    nvshmemx_int_put_nbi_on_stream(at->dest, at->source, count, next, stream);
    nvshmemx_flush_on_stream(stream);
    EXPECT_CUDA(cudaMemsetAsync(at->source, 0, sizeof at->source, stream));
    nvshmemx_barrier_all_on_stream(stream);
    expect_from_host(at->dest, pe_after(-1), round);
#endif

    round = begin("nvshmemx_quiet_on_stream");
    fill_from_host(at, round);
    nvshmemx_int_put_nbi_on_stream(at->dest, at->source, count, next, stream);
    nvshmemx_quiet_on_stream(stream);
    nvshmemx_int_p_on_stream(&at->flag, round, pe_after(-1), stream);
    nvshmemx_int_wait_until_on_stream(&at->flag, NVSHMEM_CMP_EQ, round, stream);
    nvshmemx_int_get_on_stream(at->fetched, at->dest, count, pe_after(2), stream);
    expect_from_host(at->fetched, next, round);
}

// The host's calls do not wait for kernels, so it can release one that is running.
static void check_host_ignores_kernels(Buffers *at) {
    const int round = begin("nvshmem_quiet and nvshmem_barrier_all beside a waiting kernel");
    store(at->source, round);
    nvshmemx_int_wait_until_on_stream(&at->flag, NVSHMEM_CMP_EQ, round, stream);
    nvshmem_quiet();
    nvshmem_barrier_all();
    nvshmem_int_put(&at->flag, at->source, 1, pe_after(1));
    nvshmem_quiet();
    finish();
}

int main() {
    start();
    Buffers *const buffers = symmetric<Buffers>(1);
    for (int i = 0; i < 3; i++) {
        check_kernels(buffers);
        check_host(buffers);
    }
    check_host_ignores_kernels(buffers);
    return pass();
}
