/* The functions that libyonder.so exports, and that the device runtime gives to kernels. They take
 * byte counts and type tags; yonder.h puts a typed front on them. */
#ifndef YONDER_CORE_H
#define YONDER_CORE_H

#include <yonder/types.h>

/* Kernels can call the library only when yonder-cc compiles them. */
#if defined(__YONDER__) && defined(__CUDA__)
#define YONDER_ANYWHERE __attribute__((host, device))
#else
#define YONDER_ANYWHERE
#endif

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

/* Job */
yonder_status yonder_init(const yonder_options *options);
yonder_status yonder_finalize(void);
yonder_status yonder_attach_libraries(void);
YONDER_ANYWHERE int yonder_pe(void);
YONDER_ANYWHERE int yonder_n_pes(void);
YONDER_ANYWHERE __attribute__((noreturn)) void yonder_abort(int status);
YONDER_ANYWHERE __attribute__((noreturn)) void yonder_core_abort(int status, yonder_site site);

/* Memory */
void *yonder_alloc_host(size_t bytes);
void *yonder_alloc_device(size_t bytes);
void yonder_free(void *block);
void yonder_trim(void);
void *yonder_register(void *buffer, size_t bytes);
void *yonder_core_alloc(size_t bytes, yonder_memory memory, yonder_site site);
/* As yonder_alloc_host, but an error in a program that has CUDA files. */
void *yonder_core_alloc_plain(size_t bytes, yonder_site site);
void yonder_core_free(void *block, yonder_site site);
void yonder_core_trim(yonder_site site);
void *yonder_core_register(void *buffer, size_t bytes, yonder_site site);
YONDER_ANYWHERE void *yonder_peer_ptr(const void *address, int pe);

/* Transfers */
YONDER_ANYWHERE void yonder_core_put(void *dst, const void *src, size_t bytes, int pe,
                                     yonder_blocking blocking, yonder_group group,
                                     yonder_site site);
void yonder_core_put_on_stream(void *dst, const void *src, size_t bytes, int pe,
                               yonder_blocking blocking, yonder_stream stream, yonder_site site);
YONDER_ANYWHERE void yonder_core_get(void *dst, const void *src, size_t bytes, int pe,
                                     yonder_blocking blocking, yonder_group group,
                                     yonder_site site);
void yonder_core_get_on_stream(void *dst, const void *src, size_t bytes, int pe,
                               yonder_blocking blocking, yonder_stream stream, yonder_site site);
YONDER_ANYWHERE void yonder_core_put_box(void *dst, const void *src, size_t element_bytes,
                                         yonder_blocking blocking, yonder_box box, int pe,
                                         yonder_group group, yonder_site site);
void yonder_core_put_box_on_stream(void *dst, const void *src, size_t element_bytes,
                                   yonder_blocking blocking, yonder_box box, int pe,
                                   yonder_stream stream, yonder_site site);
YONDER_ANYWHERE void yonder_core_get_box(void *dst, const void *src, size_t element_bytes,
                                         yonder_blocking blocking, yonder_box box, int pe,
                                         yonder_group group, yonder_site site);
void yonder_core_get_box_on_stream(void *dst, const void *src, size_t element_bytes,
                                   yonder_blocking blocking, yonder_box box, int pe,
                                   yonder_stream stream, yonder_site site);
/* `*value`, of 1, 2, 4 or 8 bytes, is read before the call returns. */
void yonder_core_store_on_stream(void *dst, const void *value, size_t bytes, int pe,
                                 yonder_stream stream, yonder_site site);
/* A relaxed atomic, with a code from yonder/abi.h. Unlike a remote index in host code, it does not
 * wait for the default stream. */
YONDER_ANYWHERE uint64_t yonder_core_atomic(const void *word, uint32_t code, uint64_t operand,
                                            uint64_t expected, int pe, yonder_site site);

#if defined(__YONDER__) && defined(__CUDA__) || defined(__NVPTX__)
#ifdef __CUDA__
#define YONDER_IN_KERNELS __attribute__((device))
#else
#define YONDER_IN_KERNELS
#endif
/* For all threads of a block. `group` says only whether they are synchronised. */
YONDER_IN_KERNELS void yonder_core_lend(void *buffer, size_t bytes, yonder_group group,
                                        yonder_site site);
YONDER_IN_KERNELS void yonder_core_reclaim(yonder_group group, yonder_site site);
#endif

/* Signals. Values are the bits of the word's type. */
YONDER_ANYWHERE void yonder_core_signal(uint64_t *signal, uint64_t value, yonder_signal_op op,
                                        int pe, yonder_group group, yonder_site site);
void yonder_core_signal_on_stream(uint64_t *signal, uint64_t value, yonder_signal_op op, int pe,
                                  yonder_stream stream, yonder_site site);
YONDER_ANYWHERE void yonder_core_put_signal(void *dst, const void *src, size_t bytes,
                                            uint64_t *signal, uint64_t value, yonder_signal_op op,
                                            int pe, yonder_group group, yonder_site site);
void yonder_core_put_signal_on_stream(void *dst, const void *src, size_t bytes, uint64_t *signal,
                                      uint64_t value, yonder_signal_op op, int pe,
                                      yonder_stream stream, yonder_site site);
YONDER_ANYWHERE uint64_t yonder_core_wait(const volatile void *word, yonder_type type,
                                          yonder_cmp cmp, uint64_t value, yonder_group group,
                                          yonder_site site);
YONDER_ANYWHERE int yonder_core_test(const volatile void *word, yonder_type type, yonder_cmp cmp,
                                     uint64_t value, yonder_site site);
/* Waits for several words or, without blocking, tests them. Returns for YONDER_ALL whether they all
 * compare so, for YONDER_ANY an index, and for YONDER_SOME how many `indices` it has filled. */
YONDER_ANYWHERE size_t yonder_core_watch(const volatile void *words, size_t count, size_t *indices,
                                         const int *skip, yonder_type type, yonder_cmp cmp,
                                         uint64_t value, yonder_quorum quorum,
                                         yonder_blocking blocking, yonder_group group,
                                         yonder_site site);
void yonder_core_wait_all_on_stream(const volatile void *words, size_t count, const int *skip,
                                    yonder_type type, yonder_cmp cmp, uint64_t value,
                                    yonder_stream stream, yonder_site site);
/* As the two above, but each word is compared with its own element of `values` unless that is NULL,
 * and repeated calls for YONDER_ANY pass no word over for ever. */
YONDER_ANYWHERE size_t yonder_core_watch_each(const volatile void *words, size_t count,
                                              size_t *indices, const int *skip, yonder_type type,
                                              yonder_cmp cmp, uint64_t value, const void *values,
                                              yonder_quorum quorum, yonder_blocking blocking,
                                              yonder_site site);
void yonder_core_wait_each_on_stream(const volatile void *words, size_t count, const int *skip,
                                     yonder_type type, yonder_cmp cmp, uint64_t value,
                                     const void *values, yonder_stream stream, yonder_site site);

/* Order */
YONDER_ANYWHERE void yonder_core_fence(yonder_group group, yonder_site site);
void yonder_core_fence_on_stream(yonder_stream stream, yonder_site site);
YONDER_ANYWHERE void yonder_core_quiet(yonder_group group, yonder_site site);
void yonder_core_quiet_on_stream(yonder_stream stream, yonder_site site);
YONDER_ANYWHERE void yonder_core_flush(yonder_group group, yonder_site site);
void yonder_core_flush_on_stream(yonder_stream stream, yonder_site site);
YONDER_ANYWHERE void yonder_core_sync_with(const int *pes, size_t count, yonder_group group,
                                           yonder_site site);
void yonder_core_sync_with_on_stream(const int *pes, size_t count, yonder_stream stream,
                                     yonder_site site);

/* Collectives */
YONDER_ANYWHERE void yonder_core_barrier(yonder_team team, yonder_group group, yonder_site site);
void yonder_core_barrier_on_stream(yonder_team team, yonder_stream stream, yonder_site site);
YONDER_ANYWHERE void yonder_core_allreduce(yonder_team team, void *dst, const void *src,
                                           size_t count, yonder_type type, yonder_op op,
                                           yonder_group group, yonder_site site);
void yonder_core_allreduce_on_stream(yonder_team team, void *dst, const void *src, size_t count,
                                     yonder_type type, yonder_op op, yonder_stream stream,
                                     yonder_site site);
/* As those two, but need not be a barrier: a small one orders no access but its own. */
YONDER_ANYWHERE void yonder_core_loose_allreduce(yonder_team team, void *dst, const void *src,
                                                 size_t count, yonder_type type, yonder_op op,
                                                 yonder_group group, yonder_site site);
void yonder_core_loose_allreduce_on_stream(yonder_team team, void *dst, const void *src,
                                           size_t count, yonder_type type, yonder_op op,
                                           yonder_stream stream, yonder_site site);
YONDER_ANYWHERE void yonder_core_reduce_scatter(yonder_team team, void *dst, const void *src,
                                                size_t count, yonder_type type, yonder_op op,
                                                yonder_group group, yonder_site site);
void yonder_core_reduce_scatter_on_stream(yonder_team team, void *dst, const void *src,
                                          size_t count, yonder_type type, yonder_op op,
                                          yonder_stream stream, yonder_site site);
YONDER_ANYWHERE void yonder_core_broadcast(yonder_team team, void *dst, const void *src,
                                           size_t bytes, int root, yonder_group group,
                                           yonder_site site);
void yonder_core_broadcast_on_stream(yonder_team team, void *dst, const void *src, size_t bytes,
                                     int root, yonder_stream stream, yonder_site site);
YONDER_ANYWHERE void yonder_core_allgather(yonder_team team, void *dst, const void *src,
                                           size_t bytes, yonder_group group, yonder_site site);
void yonder_core_allgather_on_stream(yonder_team team, void *dst, const void *src, size_t bytes,
                                     yonder_stream stream, yonder_site site);
YONDER_ANYWHERE void yonder_core_alltoall(yonder_team team, void *dst, const void *src,
                                          size_t bytes, yonder_group group, yonder_site site);
void yonder_core_alltoall_on_stream(yonder_team team, void *dst, const void *src, size_t bytes,
                                    yonder_stream stream, yonder_site site);
YONDER_ANYWHERE void yonder_core_alltoallv(yonder_team team, void *dst, const size_t *dst_counts,
                                           const size_t *dst_offsets, const void *src,
                                           const size_t *src_counts, const size_t *src_offsets,
                                           size_t element_bytes, yonder_group group,
                                           yonder_site site);
void yonder_core_alltoallv_on_stream(yonder_team team, void *dst, const size_t *dst_counts,
                                     const size_t *dst_offsets, const void *src,
                                     const size_t *src_counts, const size_t *src_offsets,
                                     size_t element_bytes, yonder_stream stream, yonder_site site);

/* Teams */
yonder_team yonder_team_split(yonder_team parent, int colour, int key);
void yonder_team_destroy(yonder_team team);
YONDER_ANYWHERE int yonder_team_pe(yonder_team team);
YONDER_ANYWHERE int yonder_team_n_pes(yonder_team team);
YONDER_ANYWHERE int yonder_team_translate(yonder_team from, int rank, yonder_team to);
yonder_team yonder_core_team_split(yonder_team parent, int colour, int key, yonder_site site);
void yonder_core_team_destroy(yonder_team team, yonder_site site);
YONDER_ANYWHERE int yonder_core_team_pe(yonder_team team, yonder_site site);
YONDER_ANYWHERE int yonder_core_team_n_pes(yonder_team team, yonder_site site);
YONDER_ANYWHERE int yonder_core_team_translate(yonder_team from, int rank, yonder_team to,
                                               yonder_site site);
/* The PEs that have the caller's rank on their nodes. Only nvshmem_init forms this team. */
YONDER_ANYWHERE yonder_team yonder_core_team_across_nodes(yonder_site site);

/* Kernels that wait. `function` is a CUfunction or a cudaFunction_t. */
int yonder_core_max_blocks(void *function, unsigned block_threads, size_t shared_bytes,
                           yonder_site site);
yonder_status yonder_core_launch(void *function, const unsigned grid[3], const unsigned block[3],
                                 size_t shared_bytes, yonder_stream stream, void **arguments,
                                 yonder_site site);

/* Layout */
YONDER_ANYWHERE yonder_range yonder_split(int64_t total, int part, int parts);
YONDER_ANYWHERE int yonder_owner(int64_t total, int64_t item, int parts);
YONDER_ANYWHERE yonder_cart yonder_cart_make(int parts, int nx, int ny, int nz, unsigned periodic);
YONDER_ANYWHERE int yonder_cart_coord(yonder_cart cart, int rank, int axis);
YONDER_ANYWHERE int yonder_cart_rank(yonder_cart cart, int x, int y, int z);
YONDER_ANYWHERE int yonder_cart_neighbour(yonder_cart cart, int rank, int dx, int dy, int dz);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

YONDER_ANYWHERE static inline yonder_box yonder_box_3d(size_t width, size_t height, size_t depth,
                                                       size_t dst_row_pitch, size_t dst_plane_pitch,
                                                       size_t src_row_pitch,
                                                       size_t src_plane_pitch) {
    const yonder_box box = {width,           height,        depth,          dst_row_pitch,
                            dst_plane_pitch, src_row_pitch, src_plane_pitch};
    return box;
}

YONDER_ANYWHERE static inline yonder_box yonder_box_2d(size_t width, size_t height,
                                                       size_t dst_pitch, size_t src_pitch) {
    return yonder_box_3d(width, height, 1, dst_pitch, 0, src_pitch, 0);
}

#ifdef __YONDER_CHECK__
#include <yonder/checked.h>
#else
#define YONDER_TYPED(bytes, type) (bytes)
#endif

#endif
