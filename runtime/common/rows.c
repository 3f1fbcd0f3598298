/* The elements of a 16-byte word are its lanes. An element by itself is a word with one lane in
 * use.
 */
#include "common/rows.h"

#define LANE(word, lane, bytes) ((char *)&(word) + ((size_t)(lane) * (bytes)))

/* `type` is a constant. */
INLINE word128 lanes_combine(yonder_type type, yonder_op op, word128 a, word128 b) {
    const uint32_t bytes = type_bytes(type);
#pragma unroll
    for (uint32_t lane = 0; lane < sizeof a / bytes; lane++) {
        const uint64_t x = combine_widen(type, word_load(LANE(a, lane, bytes), bytes));
        const uint64_t y = combine_widen(type, word_load(LANE(b, lane, bytes), bytes));
        word_store(LANE(a, lane, bytes), combine(type, op, x, y), bytes);
    }
    return a;
}

#define SIGNED_OR_NOT(X, bits) X(YONDER_INT##bits) X(YONDER_UINT##bits)
#define INTEGER_TYPES(X)                                                                           \
    SIGNED_OR_NOT(X, 8) SIGNED_OR_NOT(X, 16) SIGNED_OR_NOT(X, 32) SIGNED_OR_NOT(X, 64)

/* Sums get code of their own, and the other operations share theirs, which keeps it small. */
INLINE word128 lanes_combine_as(yonder_type type, yonder_op op, word128 a, word128 b) {
    if (op == YONDER_SUM)
        return lanes_combine(type, YONDER_SUM, a, b);
    __builtin_assume(op <= YONDER_MAX);
    return lanes_combine(type, op, a, b);
}

INLINE word128 words_combine(yonder_type type, yonder_op op, word128 a, word128 b) {
    if (op > YONDER_MAX)
        return lanes_combine(YONDER_UINT64, op, a, b);
    switch (type) {
#define CASE(constant)                                                                             \
    case constant:                                                                                 \
        return lanes_combine_as(constant, op, a, b);
        INTEGER_TYPES(CASE)
        CASE(YONDER_FLOAT32)
#undef CASE
    default:
        return lanes_combine_as(YONDER_FLOAT64, op, a, b);
    }
}

/* 16-bit floats are combined as floats, so a word of them needs two. */
struct total {
    word128 low, high;
};
#define SHORT_LANES 8U

INLINE bool is_short_float(yonder_type type) {
    return type == YONDER_FLOAT16 || type == YONDER_BFLOAT16;
}

INLINE struct total total_widen(yonder_type type, word128 word) {
    struct total total;
#pragma unroll
    for (uint32_t lane = 0; lane < SHORT_LANES; lane++)
        word_store(LANE(total, lane, 4), combine_widen(type, word_load(LANE(word, lane, 2), 2)), 4);
    return total;
}

INLINE word128 total_narrow(yonder_type type, struct total total) {
    word128 word;
#pragma unroll
    for (uint32_t lane = 0; lane < SHORT_LANES; lane++)
        word_store(LANE(word, lane, 2), combine_narrow(type, word_load(LANE(total, lane, 4), 4)),
                   2);
    return word;
}

#define AS_SHORT_FLOAT(function, type, value)                                                      \
    ((type) == YONDER_FLOAT16 ? function(YONDER_FLOAT16, value) : function(YONDER_BFLOAT16, value))

INLINE struct total total_join(yonder_type type, yonder_op op, struct total total, word128 word,
                               bool is_first) {
    if (!is_short_float(type)) {
        total.low = is_first ? word : words_combine(type, op, total.low, word);
        return total;
    }
    const struct total wide = AS_SHORT_FLOAT(total_widen, type, word);
    return is_first ? wide
                    : (struct total){lanes_combine_as(YONDER_FLOAT32, op, total.low, wide.low),
                                     lanes_combine_as(YONDER_FLOAT32, op, total.high, wide.high)};
}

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
    stretch.unit = sizeof(word128);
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
        const struct stretch stretch = {*destinations, *sources, from, to,
                                        words ? sizeof(word128) : type_bytes(type)};
        if (!words || op != YONDER_SUM || !stretch_try_sum(stretch, type, group))
            stretch_combine(stretch, type, op, 1, group);
    }
}
