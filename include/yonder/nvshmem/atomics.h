/* NVSHMEM's atomics, which are all relaxed. */
#ifndef YONDER_NVSHMEM_ATOMICS_H
#define YONDER_NVSHMEM_ATOMICS_H

#include <yonder/abi.h>
#include <yonder/nvshmem/forms.h>

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and lists. */
/* clang-format off */

/* In a kernel they are atomics on dest[0][[pe]], which leave their result in `old`. */
#define YONDER_NV_WORD (&dest[__yonder_index(pe, YONDER_NV_SITE, 0)])
#define YONDER_NV_LOAD_WORD(type) __atomic_load(YONDER_NV_WORD, &old, __ATOMIC_RELAXED)
#define YONDER_NV_STORE_WORD(type) __atomic_store(YONDER_NV_WORD, &value, __ATOMIC_RELAXED)
#define YONDER_NV_SWAP_WORD(type) __atomic_exchange(YONDER_NV_WORD, &value, &old, __ATOMIC_RELAXED)
#define YONDER_NV_COMPARE_SWAP_WORD(type)                                                          \
    old = expected;                                                                                \
    __atomic_compare_exchange(YONDER_NV_WORD, &old, &value, 0, __ATOMIC_RELAXED, __ATOMIC_RELAXED)
#define YONDER_NV_AND_WORD(type) old = __atomic_fetch_and(YONDER_NV_WORD, value, __ATOMIC_RELAXED)
#define YONDER_NV_OR_WORD(type) old = __atomic_fetch_or(YONDER_NV_WORD, value, __ATOMIC_RELAXED)
#define YONDER_NV_XOR_WORD(type) old = __atomic_fetch_xor(YONDER_NV_WORD, value, __ATOMIC_RELAXED)
#define YONDER_NV_ADD_WORD(type)                                                                   \
    typedef __typeof__(_Generic(value, __half: (_Float16)0, default: *dest)) yonder_number;        \
    old = __builtin_bit_cast(type, __atomic_fetch_add((yonder_number *)YONDER_NV_WORD,             \
                                                      __builtin_bit_cast(yonder_number, value),    \
                                                      __ATOMIC_RELAXED))

/* `op` is the end of a yonder_atomic_op's name, from its underscore on. */
#define YONDER_NV_FETCH(stem, type, op, operand, expected)                                         \
    YONDER_NV_BY_SIDE(                                                                             \
        return yonder_nv##stem(dest, YONDER_ATOMIC##op, operand, expected, pe, YONDER_NV_SITE),    \
        type old; YONDER_NV##op##_WORD(type); return old);
#define YONDER_NV_APPLY(stem, type, op)                                                            \
    YONDER_NV_BY_SIDE(                                                                             \
        yonder_nv##stem(dest, YONDER_ATOMIC##op | YONDER_ATOMIC_NO_RESULT, &value, NULL, pe,       \
                        YONDER_NV_SITE),                                                           \
        __attribute__((unused)) type old; YONDER_NV##op##_WORD(type));
#define YONDER_NV_UPDATES(stem, type, silent_name, fetching_name, op)                              \
    YONDER_NV_CALL void silent_name(type *dest, type value, int pe) {                              \
        YONDER_NV_APPLY(stem, type, op)                                                            \
    }                                                                                              \
    YONDER_NV_CALL type fetching_name(type *dest, type value, int pe) {                            \
        YONDER_NV_FETCH(stem, type, op, &value, NULL)                                              \
    }

#define YONDER_NV_ATOMICS_NONE(stem, type, family)

#define YONDER_NV_ATOMICS_WORD(stem, type, family)                                                 \
    YONDER_NV_STEP type yonder_nv##stem(const type *dest, uint32_t op, const type *operand,        \
                                        const type *expected, int pe, yonder_site site) {          \
        uint64_t given = 0;                                                                        \
        uint64_t wanted = 0;                                                                       \
        type old;                                                                                  \
        if (operand)                                                                               \
            __builtin_memcpy(&given, operand, sizeof old);                                         \
        if (expected)                                                                              \
            __builtin_memcpy(&wanted, expected, sizeof old);                                       \
        given = yonder_core_atomic(                                                                \
            dest, op | (uint32_t)YONDER_NV_TAG(type, family) << YONDER_ATOMIC_TYPE_SHIFT, given,   \
            wanted, pe, site);                                                                     \
        __builtin_memcpy((void *)&old, &given, sizeof old);                                        \
        return old;                                                                                \
    }                                                                                              \
    YONDER_NV_CALL type nvshmem##stem##_fetch(const type *dest, int pe) {                          \
        YONDER_NV_FETCH(stem, type, _LOAD, NULL, NULL)                                             \
    }                                                                                              \
    YONDER_NV_CALL type nvshmem##stem##_swap(type *dest, type value, int pe) {                     \
        YONDER_NV_FETCH(stem, type, _SWAP, &value, NULL)                                           \
    }                                                                                              \
    YONDER_NV_CALL void nvshmem##stem##_set(type *dest, type value, int pe) {                      \
        YONDER_NV_APPLY(stem, type, _STORE)                                                        \
    }

#define YONDER_NV_ATOMICS_REAL(stem, type, family)                                                 \
    YONDER_NV_ATOMICS_WORD(stem, type, family)                                                     \
    YONDER_NV_UPDATES(stem, type, nvshmemx##stem##_add, nvshmemx##stem##_fetch_add, _ADD)

#define YONDER_NV_ATOMICS_COUNTER(stem, type, family)                                              \
    YONDER_NV_ATOMICS_WORD(stem, type, family)                                                     \
    YONDER_NV_UPDATES(stem, type, nvshmem##stem##_add, nvshmem##stem##_fetch_add, _ADD)            \
    YONDER_NV_CALL type nvshmem##stem##_compare_swap(type *dest, type expected, type value,        \
                                                     int pe) {                                     \
        YONDER_NV_FETCH(stem, type, _COMPARE_SWAP, &value, &expected)                              \
    }                                                                                              \
    YONDER_NV_CALL type nvshmem##stem##_fetch_inc(type *dest, int pe) {                            \
        const type value = 1;                                                                      \
        YONDER_NV_FETCH(stem, type, _ADD, &value, NULL)                                            \
    }                                                                                              \
    YONDER_NV_CALL void nvshmem##stem##_inc(type *dest, int pe) {                                  \
        const type value = 1;                                                                      \
        YONDER_NV_APPLY(stem, type, _ADD)                                                          \
    }

#define YONDER_NV_ATOMICS_ALL(stem, type, family)                                                  \
    YONDER_NV_ATOMICS_COUNTER(stem, type, family)                                                  \
    YONDER_NV_UPDATES(stem, type, nvshmem##stem##_and, nvshmem##stem##_fetch_and, _AND)            \
    YONDER_NV_UPDATES(stem, type, nvshmem##stem##_or, nvshmem##stem##_fetch_or, _OR)               \
    YONDER_NV_UPDATES(stem, type, nvshmem##stem##_xor, nvshmem##stem##_fetch_xor, _XOR)

#define YONDER_NV_ATOMICS(name, type, family, waits, atomics, reductions)                          \
    YONDER_NV_ATOMICS_##atomics(_##name##_atomic, type, family)
/* clang-format on */
/* NOLINTEND(bugprone-macro-parentheses) */

YONDER_NV_TYPES(YONDER_NV_ATOMICS)

#endif
