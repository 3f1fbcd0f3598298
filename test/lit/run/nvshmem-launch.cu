// NVSHMEM's collective launch, and the query of its largest grid.
// REQUIRES: gpu
// LEVELS: O2
// RUN: %run -n 3 %program | grep -x 'all 3 PEs passed'
#include "Inputs/nvshmem-expect.h"

#include <cooperative_groups.h>

constexpr int threads = 64;

// Needs all its blocks at once, and its dynamic shared memory. Adds the previous PE's `*input`.
__global__ void meet(unsigned *total, const unsigned *input) {
    extern __shared__ unsigned staged[];
    staged[threadIdx.x] = *input;
    __syncthreads();
    if (threadIdx.x == 0)
        nvshmem_uint_atomic_add(total, staged[threads - 1], pe_after(1));
    cooperative_groups::this_grid().sync();
    if (blockIdx.x == 0 && blockIdx.y == 0)
        nvshmemx_barrier_all_block();
    cooperative_groups::this_grid().sync();
    EXPECT_EQ(*static_cast<volatile unsigned *>(total), 0x01010101 * 4 * (pe_after(-1) + 1));
}

__global__ void count_blocks(unsigned *blocks) {
    if (threadIdx.x == 0)
        atomicAdd(blocks, 1);
}

static void check_is_in_the_stream() {
    step("nvshmemx_collective_launch between other work in a stream");
    unsigned *total = symmetric<unsigned>(1);
    unsigned *input = symmetric<unsigned>(1);
    void *arguments[] = {&total, &input};
    EXPECT_CUDA(cudaMemsetAsync(input, nvshmem_my_pe() + 1, sizeof *input, stream));
    EXPECT_EQ(nvshmemx_collective_launch(reinterpret_cast<const void *>(meet), dim3(2, 2), threads,
                                         arguments, threads * sizeof(unsigned), stream),
              NVSHMEMX_SUCCESS);
    EXPECT_EQ(load(total), 0x01010101 * 4 * (pe_after(-1) + 1));
    finish();
}

static void check_grid_sizes() {
    step("nvshmemx_collective_launch_query_gridsize");
    const void *const kernel = reinterpret_cast<const void *>(count_blocks);
    unsigned *blocks = symmetric<unsigned>(1);
    void *arguments[] = {&blocks};
    int most = 0, with_shared = 0;
    EXPECT_EQ(nvshmemx_collective_launch_query_gridsize(kernel, 256, arguments, 0, &most), 0);
    EXPECT_EQ(
        nvshmemx_collective_launch_query_gridsize(kernel, 256, arguments, 48 << 10, &with_shared),
        0);
    EXPECT(with_shared > 0 && with_shared <= most);
    int of_huge = -1; // whose 2^32 + 256 threads must not pass for 256
    EXPECT_EQ(nvshmemx_collective_launch_query_gridsize(kernel, dim3(256, (1 << 24) + 1), arguments,
                                                        0, &of_huge),
              0);
    EXPECT(of_huge == 0 || !is_yonder);

    const auto launch = [&](dim3 grid) {
        step("nvshmemx_collective_launch of %u by %u by %u blocks", grid.x, grid.y, grid.z);
        return nvshmemx_collective_launch(kernel, grid, 256, arguments, 0, stream);
    };
#ifdef __YONDER__ // NVIDIA's prints the error, but returns 0.
    EXPECT_EQ(launch(most + 1), NVSHMEMX_ERROR_COLLECTIVE_LAUNCH_FAILED);
    EXPECT_EQ(launch(dim3(1, 0, 1)), NVSHMEMX_ERROR_COLLECTIVE_LAUNCH_FAILED);
#endif
    EXPECT_EQ(load(blocks), 0);
    EXPECT_EQ(launch(most), NVSHMEMX_SUCCESS);
    EXPECT_EQ(load(blocks), most);
    EXPECT_EQ(launch(dim3(0, 0, 0)), NVSHMEMX_SUCCESS);
    EXPECT_EQ(load(blocks), 2 * most);
}

int main() {
    start();
    check_is_in_the_stream();
    check_grid_sizes();
    return pass();
}
