// Jobs that use a GPU leave nothing behind, on a driver that keeps no pools of its own.
// DEFINE: %{path} = %build/test/mock-cuda${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
// DEFINE: %{mock} = env -u CUDA_VISIBLE_DEVICES LD_LIBRARY_PATH=%{path}
// RUN: %no-libc-caches %launch -n 2 %{mock} %program | grep -x 'all 2 PEs passed'
#include "Inputs/restart.h"

static void work(void) {
    const size_t cells = 1 << 20;
    int *const block = yonder_alloc_device(cells * sizeof *block);
    block[cells - 1] [[next_pe()]] = yonder_pe() + 1;
    yonder_barrier(YONDER_WORLD);
    EXPECT_EQ(block[cells - 1] [[yonder_pe()]], previous_pe() + 1);
}

int main(void) {
    expect_no_leaks(100, (struct holdings){.heap_bytes = 512}, work);
    return yonder_init(NULL) || pass();
}
