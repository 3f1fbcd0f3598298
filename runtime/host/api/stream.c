#include "host/api/stream.h"

#include "common/window.h"
#include "host/base/array.h"
#include "host/base/report.h"
#include "host/gpu/gpu.h"
#include "host/gpu/queue.h"
#include "host/job/device.h"
#include "host/job/job.h"

/* One round of each thread's loads. */
#define BLOCK_BYTES ((size_t)STREAM_BLOCK_THREADS * 64)
/* With 64 registers for each thread, this many fill one. */
#define BLOCKS_PER_MULTIPROCESSOR 2

void stream_require_gpu(bool all_pes_make, yonder_site site) {
    require_running(site);
    if (!all_pes_make && !gpu_is_open())
        fatal(site, "this call needs the job's GPU side, which only all PEs together can start: "
                    "call cudaSetDevice before yonder_init, or yonder_alloc_device first");
    device_require(site);
}

void stream_require_reach(const void *address, yonder_stream stream, yonder_site site) {
    if (window_holds(job.heaps[YONDER_MEMORY_DEVICE].window, address))
        return;
    if (window_holds(window_get(), address))
        fatal(site,
              "a call on a stream needs buffers that the GPU can reach, not symmetric host memory");
    /* What a graph allocates has no memory before the graph runs. */
    if (!gpu_knows(address) && (!address || !(gpu_reaches_pageable() || queue_is_captured(stream))))
        fatal(site,
              "a call on a stream needs buffers that the GPU can reach, and %p is not one: use "
              "GPU, pinned or managed memory",
              address);
}

struct kernel_size stream_block(size_t items) {
    return (struct kernel_size){
        1, (unsigned)round_up(min_size(max_size(items, 1), STREAM_BLOCK_THREADS), 32)};
}

struct kernel_size stream_spread(size_t bytes) {
    if (bytes <= BLOCK_BYTES)
        return stream_block(bytes / 16);
    const size_t most = (size_t)BLOCKS_PER_MULTIPROCESSOR * (size_t)gpu_multiprocessors();
    return (struct kernel_size){
        (unsigned)min_size(round_up(bytes, BLOCK_BYTES) / BLOCK_BYTES, most), STREAM_BLOCK_THREADS};
}
