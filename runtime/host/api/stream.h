/* What the calls on a stream have in common. */
#ifndef API_STREAM_H
#define API_STREAM_H

#include "common/observe.h"
#include "host/gpu/kernels.h"

#include <stdbool.h>

/* Makes sure that the GPU side runs. Only a call that `all_pes_make` can start it. */
void stream_require_gpu(bool all_pes_make, yonder_site site);

/* Fatal unless a kernel can reach `address`. */
void stream_require_reach(const void *address, yonder_stream stream, yonder_site site);

static inline uintptr_t stream_site(yonder_site site) {
    return (uintptr_t)(is_counted(YONDER_THREAD) ? stats_keep_site(site) : site) | FAULT_HOST_SITE;
}

#define OBSERVE_QUEUED(deed, site) OBSERVE((deed) | DEED_ON_STREAM, YONDER_THREAD, site)

#define STREAM_BLOCK_THREADS 512

/* One block of whole warps, with a thread for each item if possible. */
struct kernel_size stream_block(size_t items);
/* As many blocks as it is worth giving to that many bytes of mapped memory. */
struct kernel_size stream_spread(size_t bytes);

#endif
