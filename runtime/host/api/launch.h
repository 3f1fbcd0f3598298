/* How large the grid of a kernel that waits may be. */
#ifndef API_LAUNCH_H
#define API_LAUNCH_H

#include "host/gpu/gpu.h"

/* Gives YONDER_INVALID, and leaves `blocks` alone, if no block of that size fits. */
yonder_status launch_count_resident(CUfunction function, uint64_t block_threads,
                                    size_t shared_bytes, int *blocks);

/* The product, or UINT64_MAX if that overflows. */
uint64_t launch_volume(const unsigned extents[3]);

/* As yonder_core_launch. NVSHMEM's launch lets a grid fill the PE's share of a GPU. */
yonder_status launch_resident(void *function, const unsigned grid[3], const unsigned block[3],
                              size_t shared_bytes, yonder_stream stream, void **arguments,
                              bool may_fill_share, yonder_site site);

#endif
