/* Moves a transfer's data, mapped or not, without synchronising the threads that share it. */
#ifndef DEVICE_MOVE_H
#define DEVICE_MOVE_H

#include "common/box.h"
#include "common/copy.h"
#include "common/observe.h"
#include "device/request.h"

/* Whether the PE is mapped and nothing is counted, in the one test that generated code makes. */
INLINE bool move_is_plain(int pe) { return LIKELY(window_maps(__yonder_module.window, pe)); }

/* The network path finds out by itself. */
INLINE void *move_peer(const void *address, size_t bytes, int pe, yonder_site site) {
    if (UNLIKELY(bytes && !window_holds(window_get(), address)))
        fault_raise(FAULT_NOT_SYMMETRIC, (int64_t)(uintptr_t)address, 0, site);
    return window_peer(window_get(), address, pe);
}

/* Counts the transfer. If the PE is not mapped, also makes it, and returns true. */
INLINE bool move_over_network(void *local, void *address, size_t bytes, int pe, bool puts,
                              yonder_group group, yonder_site site) {
    if (move_is_plain(pe))
        return false;
    if (bytes)
        observe_move(puts ? DEED_PUT : DEED_GET, pe, bytes, group, site);
    if (window_maps(window_get(), pe))
        return false;
    require_pe(pe, site);
    request_transfer(local, address, bytes, pe, puts, group, site);
    return true;
}

INLINE void move_bytes(void *local, void *address, size_t bytes, int pe, bool puts,
                       yonder_group group, yonder_site site) {
    if (move_over_network(local, address, bytes, pe, puts, group, site))
        return;
    void *const peer = move_peer(address, bytes, pe, site);
    copy_bytes(puts ? peer : local, puts ? local : peer, bytes, group_rank(group),
               group_size(group));
}

/* As __yonder_copy, but --stats does not count it. */
void move_alone(void *dst, int dst_pe, yonder_site dst_site, const void *src, int src_pe,
                yonder_site src_site, uint64_t bytes);

void move_box(const struct box *box, int pe, bool puts, yonder_group group, yonder_site site);

#endif
