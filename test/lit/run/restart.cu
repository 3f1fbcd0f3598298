// REQUIRES: gpu
// RUN: %no-libc-caches %launch -n 2 %program 200 | grep -x 'all 2 PEs passed'
// RUN: %no-libc-caches %launch -n 2 --island 1 %program 40 | grep -x 'all 2 PEs passed'
#include "Inputs/restart.h"

constexpr size_t cells = 1 << 20;

__symmetric int arrivals = 5;

static long jobs;
static size_t first_free_bytes;
static size_t last_free_bytes;

__global__ void visit(int *block) {
    block[cells - 1] [[next_pe()]] = yonder_pe() + 1;
    atomicAdd(&arrivals [[next_pe()]], 1);
}

static void work() {
    int *const block = static_cast<int *>(yonder_alloc(cells * sizeof(int)));
    visit<<<1, 1>>>(block);
    yonder_barrier(YONDER_WORLD, nullptr);
    FINISH_KERNELS();
    EXPECT_EQ(block[cells - 1] [[yonder_pe()]], previous_pe() + 1);
    EXPECT_EQ(arrivals, 6);

    // The PEs may share the GPU, so none goes on while another measures.
    size_t total_bytes = 0;
    EXPECT_CUDA(cudaMemGetInfo(&last_free_bytes, &total_bytes));
    yonder_barrier(YONDER_WORLD);
    if (++jobs == WARM_UP_ROUNDS)
        first_free_bytes = last_free_bytes;
}

int main(int argc, char **argv) {
    EXPECT_EQ(argc, 2);
    // The CUDA driver keeps pools of its own. One mapping or 2 MiB step in each round is still
    // more.
    holdings slack = {};
    slack.mappings = 16;
    slack.heap_bytes = 1 << 20;
    expect_no_leaks(strtol(argv[1], nullptr, 10), slack, work);
    expect_growth("GPU memory in use", 0, (long)first_free_bytes - (long)last_free_bytes, 16 << 20);
    // A reset takes the library's kernels with it.
    EXPECT_CUDA(cudaDeviceReset());
    run_two_rounds(work);
    return yonder_init(nullptr) || pass();
}
