// Transfers keep their meaning where the bulk copy engine may make them: from and to shared memory,
// and through a lent buffer, whose neighbours are left alone.
// REQUIRES: gpu
// LEVELS: O2
// RUN: %run -n 3 %program | grep -x 'all 3 PEs passed'
// RUN: %exits-with 1 %launch -n 1 %program global | FileCheck %s
#include "Inputs/expect.h"

constexpr int blocks = 2, threads = 96, room = 27 << 10, most_lent = 17 << 10, fence = 0x5a;

struct alignas(16) Part {
    unsigned char source[room], landed[room], fetched[room];
};

struct Trial {
    int lent_bytes, bytes, dst_at, src_at;
    bool is_shared;
    int number;
};

static __device__ unsigned char datum(const Trial &t, int pe, int i) {
    return (i * 7) + (i >> 8) + (pe * 31) + (blockIdx.x * 3) + t.number;
}

static __device__ void expect_copy(const Trial &t, const unsigned char *found, int pe) {
    for (int i = threadIdx.x; i < room; i += threads) {
        const int at = i - t.dst_at;
        EXPECT_EQ(found[i], at >= 0 && at < t.bytes ? datum(t, pe, at + t.src_at) : fence);
    }
}

// All threads take part, each group with a share of the bytes, so that they vie for the buffer.
template <yonder_group group, class Move>
static __device__ void in_shares(const Trial &t, Move move) {
    const int size = group == YONDER_BLOCK ? threads : 32, each = t.bytes / (threads / size);
    const int at = int(threadIdx.x) / size * each;
    if (group != YONDER_THREAD || threadIdx.x % 32 == 0)
        move(at, int(threadIdx.x) + size >= threads ? t.bytes - at : each);
}

template <yonder_group group> __global__ void transfer(Part *parts, Trial t) {
    __shared__ __align__(16) unsigned char tile[room], lent[most_lent + 8];
    Part &part = parts[blockIdx.x];
    unsigned char *const source = t.is_shared ? tile : part.source;
    unsigned char *const fetched = t.is_shared ? tile : part.fetched;
    for (int i = threadIdx.x; i < room; i += threads)
        source[i] = datum(t, yonder_pe(), i), lent[i % sizeof lent] = fence;
    __syncthreads();
    if (t.lent_bytes)
        yonder_lend_shared(lent + 4, t.lent_bytes);

    in_shares<group>(t, [&](int at, int bytes) {
        yonder_put_nbi(part.landed + t.dst_at + at, source + t.src_at + at, bytes, next_pe(),
                       group);
    });
    yonder_flush(YONDER_BLOCK);
    for (int i = threadIdx.x; i < room; i += threads)
        source[i] = fetched[i] = fence;
    yonder_quiet(YONDER_BLOCK);
    in_shares<group>(t, [&](int at, int bytes) {
        yonder_get(fetched + t.dst_at + at, part.landed + t.dst_at + at, bytes, next_pe(), group);
    });
    __syncthreads();
    expect_copy(t, fetched, yonder_pe());

    if (t.lent_bytes)
        yonder_reclaim_shared();
    for (int i = threadIdx.x; i < int(sizeof lent); i += threads)
        EXPECT(lent[i] == fence || (i >= 4 && i < 4 + t.lent_bytes));
}

__global__ void expect_landed(const Part *parts, Trial t) {
    expect_copy(t, parts[blockIdx.x].landed, previous_pe());
}

__global__ void lend_global(Part *parts) {
    // CHECK: lending.cu:[[#@LINE+1]]: only __shared__ memory can be lent
    yonder_lend_shared(parts, sizeof *parts);
}

int main(int argc, char **) {
    Part *const parts = static_cast<Part *>(yonder_alloc(blocks * sizeof(Part)));
    if (argc > 1)
        lend_global<<<1, 1>>>(parts);
    const int shapes[][3] = {
        {room, 0, 0}, {room - 37, 5, 21}, {4000, 16, 0}, {9000, 4, 0}, {0, 0, 0}};
    int number = 0;
    for (const auto kernel :
         {transfer<YONDER_THREAD>, transfer<YONDER_WARP>, transfer<YONDER_BLOCK>})
        for (const int lent_bytes : {most_lent, 0, 4500, 300, 8})
            for (const auto &shape : shapes)
                for (const bool is_shared : {false, true}) {
                    const Trial t = {lent_bytes, shape[0], shape[1], shape[2], is_shared, number++};
                    EXPECT_CUDA(cudaMemsetAsync(parts, fence, blocks * sizeof(Part)));
                    yonder_barrier(YONDER_WORLD, nullptr);
                    kernel<<<blocks, threads>>>(parts, t);
                    yonder_barrier(YONDER_WORLD, nullptr);
                    expect_landed<<<blocks, threads>>>(parts, t);
                }
    FINISH_KERNELS();
    return pass();
}
