/* Combines 16-byte words. The elements of a word are its lanes, and an element by itself is a word
 * with one lane in use. */
#ifndef COMMON_LANES_H
#define COMMON_LANES_H

#include "common/combine.h"
#include "common/word.h"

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

#endif
