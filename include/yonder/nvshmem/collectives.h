/* NVSHMEM's collectives, and the launch of kernels that call them. */
#ifndef YONDER_NVSHMEM_COLLECTIVES_H
#define YONDER_NVSHMEM_COLLECTIVES_H

#include <cuda_runtime.h>
#include <yonder/nvshmem/forms.h>

YONDER_NV_STEP void yonder_nv_barrier(yonder_team team, yonder_site site) {
    YONDER_NV_BY_SIDE(yonder_nvshmem_barrier(team, site),
                      yonder_core_barrier(team, YONDER_THREAD, site));
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and lists. */
/* clang-format off */
#define YONDER_NV_BARRIERS(of_team, of_all)                                                        \
    YONDER_NV_CALL int nvshmem##of_team(nvshmem_team_t team) {                                     \
        yonder_nv_barrier(YONDER_NV_TEAM(team), YONDER_NV_SITE);                                   \
        return NVSHMEMX_SUCCESS;                                                                   \
    }                                                                                              \
    YONDER_NV_STREAM_FORM(int, of_team, (nvshmem_team_t team), barrier, (YONDER_NV_TEAM(team),))   \
    YONDER_NV_GROUP_FORMS(int, of_team, (nvshmem_team_t team), barrier, (YONDER_NV_TEAM(team),))   \
    YONDER_NV_CALL void nvshmem##of_all(void) { yonder_nv_barrier(YONDER_WORLD, YONDER_NV_SITE); } \
    YONDER_NV_HOST YONDER_NV_FORM(void, nvshmemx##of_all##_on_stream, (yonder_stream stream),      \
                                  barrier_on_stream, YONDER_WORLD, stream)                         \
    YONDER_NV_GROUP_FORMS(void, of_all, (void), barrier, (YONDER_WORLD,))

#define YONDER_NV_BUFFERS(type) nvshmem_team_t team, type *dest, const type *source, size_t nelems

#define YONDER_NV_EXCHANGES(stem, ending, type, bytes, tag)                                             \
    YONDER_NV_FORMS(int, stem##broadcast##ending, (YONDER_NV_BUFFERS(type), int root),             \
                    broadcast, (YONDER_NV_TEAM(team), dest, source, \
                                YONDER_TYPED(nelems * bytes, tag), root,))        \
    YONDER_NV_FORMS(int, stem##fcollect##ending, (YONDER_NV_BUFFERS(type)),                        \
                    allgather, (YONDER_NV_TEAM(team), dest, source, \
                                YONDER_TYPED(nelems * bytes, tag),))              \
    YONDER_NV_FORMS(int, stem##alltoall##ending, (YONDER_NV_BUFFERS(type)),                        \
                    alltoall, (YONDER_NV_TEAM(team), dest, source, \
                                YONDER_TYPED(nelems * bytes, tag),))

#define YONDER_NV_REDUCTION(stem, type, tag, op)                                                   \
    YONDER_NV_FORMS(int, stem##_reduce, (YONDER_NV_BUFFERS(type)),                                 \
                    loose_allreduce, (YONDER_NV_TEAM(team), dest, source, nelems, tag, op,))       \
    YONDER_NV_FORMS(int, stem##_reducescatter, (YONDER_NV_BUFFERS(type)),                          \
                    reduce_scatter, (YONDER_NV_TEAM(team), dest, source, nelems, tag, op,))

#define YONDER_NV_REDUCTIONS_NONE(stem, type, tag)
#define YONDER_NV_REDUCTIONS_NUMBER(stem, type, tag)                                               \
    YONDER_NV_REDUCTION(stem##sum, type, tag, YONDER_SUM)                                          \
    YONDER_NV_REDUCTION(stem##prod, type, tag, YONDER_PROD)                                        \
    YONDER_NV_REDUCTION(stem##min, type, tag, YONDER_MIN)                                          \
    YONDER_NV_REDUCTION(stem##max, type, tag, YONDER_MAX)
#define YONDER_NV_REDUCTIONS_ALL(stem, type, tag)                                                  \
    YONDER_NV_REDUCTIONS_NUMBER(stem, type, tag)                                                   \
    YONDER_NV_REDUCTION(stem##and, type, tag, YONDER_AND)                                          \
    YONDER_NV_REDUCTION(stem##or, type, tag, YONDER_OR)                                            \
    YONDER_NV_REDUCTION(stem##xor, type, tag, YONDER_XOR)

#define YONDER_NV_COLLECTIVES(name, type, family, waits, atomics, reductions)                      \
    YONDER_NV_EXCHANGES(_##name##_, , type, sizeof(type), YONDER_NV_TAG(type, family))                                          \
    YONDER_NV_REDUCTIONS_##reductions(_##name##_, type, YONDER_NV_TAG(type, family))

YONDER_NV_BARRIERS(_barrier, _barrier_all)
YONDER_NV_BARRIERS(_team_sync, _sync_all)
YONDER_NV_EXCHANGES(_, mem, void, 1, 0)
YONDER_NV_TYPES(YONDER_NV_COLLECTIVES)
/* clang-format on */
/* NOLINTEND(bugprone-macro-parentheses) */

#define nvshmem_sync nvshmem_team_sync

#if YONDER_NV_HAS_KERNELS
__attribute__((device, always_inline)) static inline unsigned yonder_nv_block_rank(void) {
    return threadIdx.x + (blockDim.x * (threadIdx.y + (blockDim.y * threadIdx.z)));
}

/* Warp group g takes the block's barrier g, which is the one that programs leave to NVSHMEM. */
YONDER_NV_DEVICE int nvshmemx_barrier_warpgroup(nvshmem_team_t team) {
    const unsigned group = yonder_nv_block_rank() / 128;
    __nvvm_barrier_sync_cnt(group, 128);
    if (yonder_nv_block_rank() % 128 < 32)
        yonder_core_barrier(YONDER_NV_TEAM(team), YONDER_WARP, YONDER_NV_SITE);
    __nvvm_barrier_sync_cnt(group, 128);
    return NVSHMEMX_SUCCESS;
}

/* The greatest x, with the least y that goes with it. */
YONDER_NV_DEVICE int nvshmemx_double2_maxloc_reduce_block(nvshmem_team_t team, double2 *dest,
                                                          const double2 *source, size_t nelems) {
    __syncthreads();
    for (size_t i = 0; i < nelems && yonder_nv_block_rank() == 0; i++) {
        double x = source[i].x;
        yonder_core_allreduce(YONDER_NV_TEAM(team), &x, &x, 1, YONDER_FLOAT64, YONDER_MAX,
                              YONDER_THREAD, YONDER_NV_SITE);
        double y = source[i].x == x ? source[i].y : __builtin_inf();
        yonder_core_allreduce(YONDER_NV_TEAM(team), &y, &y, 1, YONDER_FLOAT64, YONDER_MIN,
                              YONDER_THREAD, YONDER_NV_SITE);
        dest[i] = make_double2(x, y);
    }
    __syncthreads();
    return NVSHMEMX_SUCCESS;
}
#endif

/* The GPU side starts first, or CUDA would choose GPU 0 here. The core reports a null result. */
static inline void *yonder_nv_function(const void *kernel, yonder_site site) {
    cudaFunction_t function = NULL;
    yonder_nvshmem_require_gpu(site);
    return cudaGetFuncBySymbol(&function, kernel) == cudaSuccess ? function : NULL;
}

YONDER_NV_HOST int nvshmemx_collective_launch(const void *kernel, dim3 grid, dim3 block,
                                              void **arguments, size_t shared_bytes,
                                              cudaStream_t stream) {
    const unsigned grid_extents[] = {grid.x, grid.y, grid.z};
    const unsigned block_extents[] = {block.x, block.y, block.z};
    return yonder_nvshmem_launch(yonder_nv_function(kernel, YONDER_NV_SITE), grid_extents,
                                 block_extents, arguments, shared_bytes, stream, YONDER_NV_SITE);
}

YONDER_NV_HOST int nvshmemx_collective_launch_query_gridsize(const void *kernel, dim3 block,
                                                             void **arguments, size_t shared_bytes,
                                                             int *blocks) {
    const unsigned block_extents[] = {block.x, block.y, block.z};
    (void)arguments;
    return yonder_nvshmem_max_blocks(yonder_nv_function(kernel, YONDER_NV_SITE), block_extents,
                                     shared_bytes, blocks, YONDER_NV_SITE);
}

#endif
