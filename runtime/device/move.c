/* Boxes. */
#include "device/move.h"

#include "common/bulk.h"
#include "common/rings.h"

/* A thread takes a piece of a row by itself. Short rows then go word by word, and a warp's words
 * share one request. */
static NOINLINE void request_piece(char *dst, const char *src, size_t bytes, int pe, bool puts,
                                   yonder_site site) {
    /* Only a side that has a site is remote. */
    const yonder_site remote = site ? site : "a box";
    move_alone(dst, pe, puts ? remote : NULL, src, pe, puts ? NULL : remote, bytes);
}

NOINLINE void move_box(const struct box *box, int pe, bool puts, yonder_group group,
                       yonder_site site) {
    require_pe(pe, site);
    if (box_rows(*box))
        observe_move(puts ? DEED_PUT : DEED_GET, pe, box->row_bytes * box_rows(*box), group, site);
    const bool is_mapped = window_maps(window_get(), pe);
    /* Each row gets a crew of as many threads as it can keep busy. */
    const size_t piece_bytes = is_mapped ? sizeof(word128) : REQUEST_BULK_BYTES;
    uint32_t crew = 1;
    while (2 * crew <= group_size(group) && crew * piece_bytes < box->row_bytes)
        crew *= 2;
    const uint32_t crews = group_size(group) / crew;
    const uint32_t rank = group_rank(group) % crew;
    if (group_rank(group) >= crews * crew)
        return;
#pragma nounroll
    for (size_t row = group_rank(group) / crew; row < box_rows(*box); row += crews) {
        const size_t z = box->depth == 1 ? 0 : row / box->height;
        char *const dst = box->dst.address + box_offset(box->dst, row - (z * box->height), z);
        char *const src = box->src.address + box_offset(box->src, row - (z * box->height), z);
        if (is_mapped) {
            bulk_copy(puts ? move_peer(dst, 1, pe, site) : dst,
                      puts ? src : move_peer(src, 1, pe, site), box->row_bytes,
                      (struct crew){group, rank, crew, true}, site);
            continue;
        }
#pragma nounroll
        for (size_t at = rank * piece_bytes; at < box->row_bytes; at += crew * piece_bytes)
            request_piece(dst + at, src + at,
                          box->row_bytes - at < piece_bytes ? box->row_bytes - at : piece_bytes, pe,
                          puts, site);
    }
}
