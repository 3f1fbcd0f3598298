/* The GPU's side of common/bulk.h. */
#include "common/bulk.h"

#include "common/copy.h"
#include "common/rows.h"
#include "device/request.h"

static NOINLINE void copy_shared(void *dst, const void *src, size_t bytes, uint32_t rank,
                                 uint32_t size) {
    copy_bytes(dst, src, bytes, rank, size);
}

uint64_t bulk_identity(const void *address, size_t bytes) {
    (void)bytes;
    return window_holds(window_get(), address)
               ? (uint64_t)((const char *)address - window_get().own) + 1
               : 0;
}

void bulk_copy(void *dst, const void *src, size_t bytes, struct crew crew, yonder_site site) {
    (void)site;
    copy_shared(dst, src, bytes, crew.rank, crew.size);
}

void bulk_put(void *address, const void *src, size_t bytes, int pe, struct crew crew,
              yonder_site site) {
    if (crew.stays_near || window_maps(window_get(), pe))
        bulk_copy(window_peer(window_get(), address, pe), src, bytes, crew, site);
    else
        request_transfer((void *)src, address, bytes, pe, true, crew.group, site);
}

bool bulk_can_pull(const struct team *team, const void *dst, const void *src, size_t bytes) {
    (void)dst, (void)src, (void)bytes;
    return !team->bridge;
}

void bulk_pull(const struct team *team, struct reduction part, bool to_all, yonder_group group,
               yonder_site site) {
    (void)site;
    rows_pull(team, part, to_all, group);
}
