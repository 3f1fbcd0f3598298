/* The host's side of common/bulk.h. The group is always one thread. */
#include "common/bulk.h"

#include "common/exchange.h"
#include "common/rows.h"
#include "host/api/place.h"
#include "host/api/stream.h"
#include "host/job/job.h"

static struct access unordered(yonder_site site) {
    return (struct access){false, YONDER_NONBLOCKING, site};
}

uint64_t bulk_identity(const void *address, size_t bytes) {
    struct remote own;
    if (!place_find(address, bytes, &own))
        return 0;
    return (own.offset_bytes * YONDER_MEMORY_KINDS) + own.memory + 1;
}

void bulk_copy(void *dst, const void *src, size_t bytes, struct crew crew, yonder_site site) {
    (void)crew;
    place_copy(place_local(dst, site), place_local(src, site), bytes, unordered(site));
}

void bulk_put(void *address, const void *src, size_t bytes, int pe, struct crew crew,
              yonder_site site) {
    (void)crew;
    place_copy(place_symmetric(address, bytes, pe, site), place_local(src, site), bytes,
               unordered(site));
}

bool bulk_can_pull(const struct team *team, const void *dst, const void *src, size_t bytes) {
    const yonder_memory memory = is_addressable(src) ? YONDER_MEMORY_HOST : YONDER_MEMORY_DEVICE;
    /* A small call must not need room on the GPU for a kernel. */
    if (memory == YONDER_MEMORY_DEVICE && bytes <= EXCHANGE_SMALL_BYTES)
        return false;
    return is_addressable(dst) == is_addressable(src) &&
           team_is_mapped(team, job.heaps[memory].window);
}

void bulk_pull(const struct team *team, struct reduction part, bool to_all, yonder_group group,
               yonder_site site) {
    const size_t bytes = part.count * type_bytes(part.type);
    if (is_addressable(part.src)) {
        rows_pull(team, part, to_all, group);
        return;
    }
    yonder_team handle = team->handle;
    uintptr_t kernel_site = stream_site(site);
    kernel_launch(KERNEL_PULL, stream_spread(bytes * (size_t)team->size), gpu_own_stream(site),
                  (void *[]){&handle, &part, &(int){to_all}, &kernel_site}, site);
    gpu_await_own_stream(site);
}
