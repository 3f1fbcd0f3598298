/* NVSHMEM's collective launch. */
#include "host/api/launch.h"
#include "common/window.h"
#include "host/base/array.h"
#include "host/base/process.h"
#include "host/gpu/gpu.h"
#include "host/nvshmem/layer.h"

#include <string.h>

#define CALLERS_FRAMES_BYTES ((uintptr_t)16 << 10)
#define MOST_PARAMETER_BYTES ((size_t)32 << 10)

int yonder_nvshmem_max_blocks(void *function, const unsigned block[3], size_t shared_bytes,
                              int *blocks, yonder_site site) {
    require_buffer(blocks, 1, site);
    *blocks = 0;
    const yonder_status status = failure_print(
        launch_count_resident(function, launch_volume(block), shared_bytes, blocks), site);
    /* For NVSHMEM, a grid of no blocks is an answer like any other. */
    return status && status != YONDER_INVALID ? NVSHMEMX_ERROR_INTERNAL : NVSHMEMX_SUCCESS;
}

/* Most arguments are on the caller's stack, and are spared the system call. */
static bool is_unreadable(const void *address) {
    return (uintptr_t)address - (uintptr_t)__builtin_frame_address(0) >= CALLERS_FRAMES_BYTES &&
           process_cannot_read(address);
}

/* Some programs, NVIDIA's own tests among them, give fewer arguments than the kernel has, and are
 * saved by whatever GCC has put after the array. Returns a copy to free, or NULL if all is well. */
static void **mend(void *function, void **arguments, yonder_site site) {
    static char zeros[MOST_PARAMETER_BYTES];
    static bool has_warned;
    size_t count = 0;
    size_t offset_bytes = 0;
    size_t bytes = 0;
    void **mended = NULL;
    while (driver.cuFuncGetParamInfo(function, count, &offset_bytes, &bytes) == CUDA_SUCCESS)
        count++;
    for (size_t i = 0; i < count; i++) {
        if (!is_unreadable(arguments[i]))
            continue;
        if (!mended)
            mended = (void **)memcpy(allocate_zeroed(count, sizeof *mended), (void *)arguments,
                                     count * sizeof *mended);
        mended[i] = zeros;
        if (!has_warned)
            layer_refuse(site,
                         "the kernel has %zu parameters, but args[%zu] is %p, which cannot be "
                         "read: that parameter gets zeros",
                         count, i, arguments[i]);
        has_warned = true;
    }
    return mended;
}

int yonder_nvshmem_launch(void *function, const unsigned grid[3], const unsigned block[3],
                          void **arguments, size_t shared_bytes, yonder_stream stream,
                          yonder_site site) {
    const bool is_largest = !grid[0] && !grid[1] && !grid[2];
    int most = 0;
    if (is_largest &&
        (yonder_nvshmem_max_blocks(function, block, shared_bytes, &most, site) || !most))
        return NVSHMEMX_ERROR_COLLECTIVE_LAUNCH_FAILED;
    void **const mended = function && arguments ? mend(function, arguments, site) : NULL;
    const yonder_status status =
        launch_resident(function, is_largest ? (unsigned[]){(unsigned)most, 1, 1} : grid, block,
                        shared_bytes, stream, mended ? mended : arguments, true, site);
    free((void *)mended);
    return status ? NVSHMEMX_ERROR_COLLECTIVE_LAUNCH_FAILED : NVSHMEMX_SUCCESS;
}
