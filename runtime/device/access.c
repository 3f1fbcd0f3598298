/* The slow paths of a remote index in a kernel, other than plain loads and stores. */
#include "common/atomic.h"
#include "common/observe.h"
#include "common/window.h"
#include "common/word.h"
#include "device/move.h"

#include <yonder/core.h>

/* Up to this size a put goes word by word, so that a warp's structs share their requests. */
#define WORDWISE_BYTES 32

void __yonder_fill(void *address, int byte, uint64_t bytes, int pe, yonder_site site) {
    __yonder_fill_pattern(address, word_repeat(byte), bytes, pe, site);
}

void __yonder_fill_pattern(void *address, uint64_t pattern, uint64_t bytes, int pe,
                           yonder_site site) {
    observe_move(DEED_STORE, pe, bytes, YONDER_THREAD, site);
    pattern = __builtin_rotateleft64(pattern, 8 * (uintptr_t)address);
    if (!window_maps(window_get(), pe)) {
        request_put(address, NULL, pattern, bytes, pe, YONDER_THREAD, site);
        return;
    }
    char *const peer = window_peer(window_get(), address, pe);
#pragma nounroll
    for (uint64_t at = 0, step = 0; at < bytes; at += step) {
        const uintptr_t to = (uintptr_t)peer + at;
        step = word_step(to, bytes - at);
        word_store(peer + at, pattern >> (8 * (to % sizeof pattern)), step);
    }
}

/* One side of a copy. `site` is NULL once the address can be used directly. */
struct operand {
    char *address;
    int pe;
    yonder_site site;
};

INLINE struct operand operand_of(const void *address, int pe, yonder_site site) {
    if (site && window_maps(window_get(), pe))
        return (struct operand){window_peer(window_get(), address, pe), pe, NULL};
    return (struct operand){(char *)address, pe, site};
}

/* There is no stack to hold more, if both sides are remote. A word that is aligned on both sides
 * stays whole. */
INLINE void copy_wordwise(struct operand to, struct operand from, uint64_t bytes) {
    const bool backwards = (uintptr_t)to.address - (uintptr_t)from.address < bytes;
#pragma nounroll
    for (uint64_t left = bytes, step = 0; left; left -= step) {
        const uint64_t edge = backwards ? left : bytes - left;
        step = word_step(((uintptr_t)to.address + edge) | ((uintptr_t)from.address + edge), left);
        const uint64_t at = backwards ? edge - step : edge;
        const uint64_t value =
            from.site
                ? __yonder_load(from.address + at, step + REQUEST_UNCOUNTED, from.pe, from.site)
                : word_load(from.address + at, step);
        if (to.site)
            __yonder_store(to.address + at, value, step + REQUEST_UNCOUNTED, to.pe, to.site);
        else
            word_store(to.address + at, value, step);
    }
}

/* Inlined, so that only the case that applies is left. */
__attribute__((always_inline)) void move_alone(void *dst, int dst_pe, yonder_site dst_site,
                                               const void *src, int src_pe, yonder_site src_site,
                                               uint64_t bytes) {
    const struct operand to = operand_of(dst, dst_pe, dst_site);
    const struct operand from = operand_of(src, src_pe, src_site);
    if (!to.site == !from.site || (to.site && bytes <= WORDWISE_BYTES))
        copy_wordwise(to, from, bytes);
    else if (to.site)
        request_put(to.address, from.address, 0, bytes, to.pe, YONDER_THREAD, to.site);
    else
        request_get(to.address, from.address, bytes, from.pe, YONDER_THREAD, from.site);
}

__attribute__((always_inline)) void __yonder_copy(void *dst, int dst_pe, yonder_site dst_site,
                                                  const void *src, int src_pe, yonder_site src_site,
                                                  uint64_t bytes) {
    if (src_site)
        observe_move(DEED_LOAD, src_pe, bytes, YONDER_THREAD, src_site);
    if (dst_site)
        observe_move(DEED_STORE, dst_pe, bytes, YONDER_THREAD, dst_site);
    move_alone(dst, dst_pe, dst_site, src, src_pe, src_site, bytes);
}

__attribute__((always_inline)) uint64_t __yonder_atomic_mapped(void *peer_address, uint32_t code,
                                                               uint64_t operand,
                                                               uint64_t expected) {
    return atomic_apply(peer_address, code, operand, expected);
}

/* A release comes here for a mapped PE too, as does any atomic with --stats. */
__attribute__((always_inline)) uint64_t __yonder_atomic(void *address, uint32_t code,
                                                        uint64_t operand, uint64_t expected, int pe,
                                                        yonder_site site) {
    if (code & YONDER_ATOMIC_RELEASE)
        settle_puts(SETTLE_ALL);
    if ((code & YONDER_ATOMIC_RELEASE) && window_get().has_network) {
        require_pe(pe, site);
        network_quiet(site);
    }
    return yonder_core_atomic(address, code, operand, expected, pe, site);
}

void *__yonder_escape(const void *address, int pe, yonder_site site) {
    require_pe(pe, site);
    if (!window_maps(window_get(), pe))
        fault_raise(FAULT_UNMAPPED_PE, pe, 0, site);
    return window_peer(window_get(), address, pe);
}

void *yonder_peer_ptr(const void *address, int pe) {
    const struct yonder_window window = window_get();
    require_pe(pe, NULL);
    return window_maps(window, pe) && window_holds(window, address)
               ? window_peer(window, address, pe)
               : NULL;
}
