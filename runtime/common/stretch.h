/* The loops behind rows.h, of which some are also inlined. */
#ifndef COMMON_STRETCH_H
#define COMMON_STRETCH_H

#include "common/lanes.h"
#include "common/rows.h"

INLINE char *row_address(struct rows rows, int row, size_t at) {
    return (char *)rows.base + ((rows.members ? rows.members[row].pe : row) * rows.stride_bytes) +
           at;
}

INLINE word128 unit_load(const char *address, uint32_t unit) {
    if (unit == sizeof(word128))
        return *(const word128 *)address;
    const uint64_t element = word_load(address, unit);
    return (word128){(uint32_t)element, (uint32_t)(element >> 32)};
}

INLINE void unit_store(char *address, word128 word, uint32_t unit) {
    if (unit == sizeof(word128))
        *(word128 *)address = word;
    else
        word_store(address, (uint64_t)word[1] << 32 | word[0], unit);
}

/* A stretch of the rows, in units of a word or an element. */
struct stretch {
    struct rows destinations, sources;
    size_t from, to;
    uint32_t unit;
};

/* So many rows are loaded ahead of the first sum, to hide the latency of a link. */
#define ROWS_AHEAD 4

/* `ahead` is a constant, and unless it is 1 so are `type` and `op`. */
INLINE word128 unit_total(const struct stretch *stretch, size_t at, yonder_type type, yonder_op op,
                          int ahead) {
    const struct rows rows = stretch->sources;
    struct total total = {0};
#pragma nounroll
    for (int row = 0; row < rows.count; row += ahead) {
        word128 held[ROWS_AHEAD] = {{0}};
        for (int k = 0; k < ahead; k++)
            if (k == 0 || row + k < rows.count)
                held[k] = unit_load(row_address(rows, row + k, at), stretch->unit);
        /* Keeps the compiler from preparing every type and operation ahead of the loop. */
        if (ahead == 1)
            __asm__ volatile("" : "+r"(type), "+r"(op));
        for (int k = 0; k < ahead; k++)
            if (k == 0 || row + k < rows.count)
                total = total_join(type, op, total, held[k], k == 0 && row == 0);
    }
    return is_short_float(type) ? AS_SHORT_FLOAT(total_narrow, type, total) : total.low;
}

INLINE void stretch_combine(struct stretch stretch, yonder_type type, yonder_op op, int ahead,
                            yonder_group group) {
    const size_t stride = (size_t)group_size(group) * stretch.unit;
#pragma nounroll
    for (size_t at = stretch.from + ((size_t)group_rank(group) * stretch.unit); at < stretch.to;
         at += stride) {
        const word128 total = unit_total(&stretch, at, type, op, ahead);
#pragma nounroll
        for (int row = 0; row < stretch.destinations.count; row++)
            unit_store(row_address(stretch.destinations, row, at), total, stretch.unit);
    }
}

/* The commonest sums get loops of their own. */
INLINE bool stretch_try_sum(struct stretch stretch, yonder_type type, yonder_group group) {
    if (type == YONDER_FLOAT32)
        stretch_combine(stretch, YONDER_FLOAT32, YONDER_SUM, ROWS_AHEAD, group);
    else if (type == YONDER_FLOAT64)
        stretch_combine(stretch, YONDER_FLOAT64, YONDER_SUM, ROWS_AHEAD, group);
    else if (type == YONDER_BFLOAT16)
        stretch_combine(stretch, YONDER_BFLOAT16, YONDER_SUM, ROWS_AHEAD / 2, group);
    else
        return false;
    return true;
}

/* A call of rows_combine goes through every thread's stack, which for a GPU full of threads is
 * megabytes of stores. So the library's own kernels try this first. A program's stay small. */
#ifdef KERNEL_ARCH
#define SUMS_ARE_INLINED true
#else
#define SUMS_ARE_INLINED false
#endif

/* As rows_combine, for a common sum of whole aligned words. If it returns false, call that. */
INLINE bool rows_try_sum(struct rows destinations, struct rows sources, size_t bytes,
                         yonder_type type, yonder_op op, yonder_group group) {
    if (!SUMS_ARE_INLINED || op != YONDER_SUM)
        return false;
    const uintptr_t edges = (uintptr_t)destinations.base | (uintptr_t)sources.base | bytes;
    const struct stretch words = {destinations, sources, 0, bytes, sizeof(word128)};
    return edges % sizeof(word128) == 0 && stretch_try_sum(words, type, group);
}

#endif
