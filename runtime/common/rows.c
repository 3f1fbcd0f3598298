#include "common/rows.h"

#include "common/stretch.h"

NOINLINE void rows_combine(const struct rows *destinations, const struct rows *sources,
                           size_t bytes, yonder_type type, yonder_op op, yonder_group group) {
    const uintptr_t dst = (uintptr_t)destinations->base;
    const bool is_aligned_alike = (dst ^ (uintptr_t)sources->base) % sizeof(word128) == 0;
    const size_t to_boundary = -dst % sizeof(word128);
    /* The head, the whole words and the tail each take one turn. */
#pragma nounroll
    for (size_t from = 0, to = 0; from < bytes; from = to) {
        const size_t words =
            is_aligned_alike && from == to_boundary ? (bytes - from) / sizeof(word128) : 0;
        to = is_aligned_alike && from < to_boundary && to_boundary < bytes ? to_boundary : bytes;
        to = words ? from + (words * sizeof(word128)) : to;
        struct stretch stretch = {*destinations, *sources, from, to, sizeof(word128)};
        if (words && op == YONDER_SUM && stretch_try_sum(stretch, type, group))
            continue;
        stretch.unit = words ? sizeof(word128) : type_bytes(type);
        stretch_combine(stretch, type, op, 1, group);
    }
}
