// NVSHMEM's heap, and the addresses of other PEs' parts of it.
// REQUIRES: gpu
// LEVELS: O2
// ALSO: --check
// RUN: %run -n 1 %program | grep -x 'all 1 PEs passed'
// RUN: %run -n 3 %program | grep -x 'all 3 PEs passed'
#include "Inputs/nvshmem-expect.h"

// Allocation ends with a barrier, so the block can be a target at once.
static void check_is_symmetric(void *block, size_t bytes, size_t alignment) {
    EXPECT(block != nullptr);
    EXPECT_EQ(reinterpret_cast<uintptr_t>(block) % alignment, 0);
    char *const last = static_cast<char *>(block) + bytes - 1;
    nvshmem_char_p(last, char(nvshmem_my_pe() + 1), pe_after(1));
    nvshmem_barrier_all();
    EXPECT_EQ(load(last), pe_after(-1) + 1);
}

static void check_allocation() {
    constexpr size_t sizes[] = {1, 513, (3 << 20) + 1};
    void *blocks[3];
    for (int i = 0; i < 3; i++) {
        step("nvshmem_malloc of %zu bytes", sizes[i]);
        blocks[i] = nvshmem_malloc(sizes[i]);
        check_is_symmetric(blocks[i], sizes[i], 512);
    }
    for (const size_t alignment : {8, 4096, 1 << 20}) {
        step("nvshmem_align to %zu bytes", alignment);
        void *const block = nvshmem_align(alignment, 100);
        check_is_symmetric(block, 100, alignment);
        nvshmem_free(block);
    }
    for (void *const block : blocks)
        nvshmem_free(block);
}

static void check_calloc_clears() {
    step("nvshmem_calloc of memory that has been used");
    constexpr int count = 300;
    void *const used = nvshmem_malloc(count * sizeof(int));
    EXPECT_CUDA(cudaMemsetAsync(used, 0xff, count * sizeof(int), stream));
    finish();
    nvshmem_free(used);
    void *const block = nvshmem_calloc(count, sizeof(int));
    int found[count];
    EXPECT_CUDA(cudaMemcpy(found, block, sizeof found, cudaMemcpyDeviceToHost));
    int dirty = 0;
    for (const int value : found)
        dirty += value != 0;
    EXPECT_EQ(dirty, 0);
    nvshmem_barrier_all();
    check_is_symmetric(block, sizeof found, 512);
    nvshmem_free(block);
}

static void check_nothing_is_not_collective() {
    step("allocating and freeing nothing");
    if (nvshmem_my_pe() == 0) {
        EXPECT(nvshmem_malloc(0) == nullptr);
        EXPECT(nvshmem_calloc(4, 0) == nullptr);
        EXPECT(nvshmem_align(64, 0) == nullptr);
        nvshmem_free(nullptr);
    }
    EXPECT(nvshmem_calloc(0, 4) == nullptr);
}

static void check_includes_a_barrier() {
    int *const cell = symmetric<int>(1);
    void *block = nullptr;
    for (int round = 1; round <= 2; round++) {
        step("the barrier in %s", round == 1 ? "nvshmem_malloc" : "nvshmem_free");
        if (nvshmem_my_pe() == 0)
            dawdle();
        nvshmem_int_p(cell, round, pe_after(1));
        if (round == 1)
            block = nvshmem_malloc(8);
        else
            nvshmem_free(block);
        EXPECT_EQ(load(cell), round);
        nvshmem_barrier_all();
    }
}

static __host__ __device__ bool is_mapped(int pe) {
    return nvshmem_team_translate_pe(NVSHMEM_TEAM_WORLD, pe, NVSHMEM_TEAM_SHARED) >= 0;
}

static __host__ __device__ void check_addresses(int *cells, int *unshared) {
    EXPECT(nvshmem_ptr(cells, nvshmem_my_pe()) == cells);
    for (int pe = 0; pe < nvshmem_n_pes(); pe++) {
        int *const theirs = static_cast<int *>(nvshmem_ptr(cells, pe));
        EXPECT_EQ(theirs != nullptr, is_mapped(pe));
        EXPECT(!theirs || nvshmem_ptr(cells + 3, pe) == theirs + 3);
        EXPECT(nvshmem_ptr(unshared, pe) == nullptr);
    }
#if HAS_NEWER_CALLS // 3.4 does not check the PE.
    EXPECT(nvshmem_ptr(cells, -1) == nullptr);
    EXPECT(nvshmem_ptr(cells, nvshmem_n_pes()) == nullptr);
#endif
    EXPECT(nvshmemx_mc_ptr(NVSHMEM_TEAM_WORLD, unshared) == nullptr);
}

__global__ void store_directly(int *cells, int *unshared, int pe, int *theirs, void *multicast) {
    check_addresses(cells, unshared);
    EXPECT(nvshmem_ptr(cells, pe) == theirs);
    EXPECT(nvshmemx_mc_ptr(NVSHMEM_TEAM_WORLD, cells) == multicast);
    if (theirs)
        theirs[nvshmem_my_pe()] = nvshmem_my_pe() + 1;
}

static void check_pointers() {
    step("nvshmem_ptr and nvshmemx_mc_ptr");
    int *const cells = symmetric<int>(most_pes);
    int *unshared = nullptr;
    EXPECT_CUDA(cudaMalloc(&unshared, sizeof *unshared));
    check_addresses(cells, unshared);
    for (int pe = 0; pe < nvshmem_n_pes(); pe++)
        store_directly<<<1, 1, 0, stream>>>(cells, unshared, pe,
                                            static_cast<int *>(nvshmem_ptr(cells, pe)),
                                            nvshmemx_mc_ptr(NVSHMEM_TEAM_WORLD, cells));
    nvshmemx_barrier_all_on_stream(stream);
    finish();
    for (int pe = 0; pe < nvshmem_n_pes(); pe++)
        EXPECT_EQ(load(cells + pe), is_mapped(pe) ? pe + 1 : 0);
    EXPECT_CUDA(cudaFree(unshared));
}

int main() {
    start();
    check_allocation();
    check_calloc_clears();
    check_nothing_is_not_collective();
    check_includes_a_barrier();
    check_pointers();
    return pass();
}
