/* NVSHMEM's atomics, which are all relaxed. */
#ifndef YONDER_NVSHMEM_ATOMICS_H
#define YONDER_NVSHMEM_ATOMICS_H

#include <yonder/abi.h>
#include <yonder/nvshmem/forms.h>

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and lists. */
/* clang-format off */

/* In a kernel they are atomics on a remote index. As on the host, operands come by pointer. */
#define YONDER_NV_DO_LOAD(old, word, operand, expected) __atomic_load(word, &old, __ATOMIC_RELAXED)
#define YONDER_NV_DO_STORE(old, word, operand, expected)                                           \
    __atomic_store(word, operand, __ATOMIC_RELAXED)
#define YONDER_NV_DO_SWAP(old, word, operand, expected)                                            \
    __atomic_exchange(word, operand, &old, __ATOMIC_RELAXED)
#define YONDER_NV_DO_COMPARE_SWAP(old, word, operand, expected)                                    \
    old = *expected;                                                                               \
    __atomic_compare_exchange(word, &old, operand, 0, __ATOMIC_RELAXED, __ATOMIC_RELAXED)
#define YONDER_NV_DO_AND(old, word, operand, expected)                                             \
    old = __atomic_fetch_and(word, *operand, __ATOMIC_RELAXED)
#define YONDER_NV_DO_OR(old, word, operand, expected)                                              \
    old = __atomic_fetch_or(word, *operand, __ATOMIC_RELAXED)
#define YONDER_NV_DO_XOR(old, word, operand, expected)                                             \
    old = __atomic_fetch_xor(word, *operand, __ATOMIC_RELAXED)
#define YONDER_NV_DO_ADD(old, word, operand, expected)                                             \
    typedef __typeof__(_Generic(old, __half: (_Float16)0, default: old)) yonder_number;            \
    old = __builtin_bit_cast(__typeof__(old),                                                      \
        __atomic_fetch_add((yonder_number *)word, __builtin_bit_cast(yonder_number, *operand),     \
                           __ATOMIC_RELAXED))

/* Programs poll with an atomic and then read their own memory, so the compiler must move no access
 * across one. A convergent statement would keep the mapped test in its loop. */
#define YONDER_NV_KEEP_ORDER __attribute__((noconvergent)) { __asm__ volatile("" ::: "memory"); }
#define YONDER_NV_KERNEL_ATOMIC(type, action, operand, expected)                                   \
    __attribute__((unused)) type old;                                                              \
    YONDER_NV_KEEP_ORDER                                                                           \
    action(old, (&dest[__yonder_index(pe, YONDER_NV_SITE, 0)]), operand, expected);                \
    YONDER_NV_KEEP_ORDER

/* The bodies of calls that have `dest` and `pe`, with and without a result. */
#define YONDER_NV_FETCH(stem, type, op, action, operand, expected)                                 \
    YONDER_NV_BY_SIDE(return yonder_nv##stem(dest, op, operand, expected, pe, YONDER_NV_SITE);,    \
                      YONDER_NV_KERNEL_ATOMIC(type, action, operand, expected) return old;)
#define YONDER_NV_APPLY(stem, type, op, action, operand)                                           \
    YONDER_NV_BY_SIDE(                                                                             \
        yonder_nv##stem(dest, op | YONDER_ATOMIC_NO_RESULT, operand, NULL, pe, YONDER_NV_SITE);,   \
        YONDER_NV_KERNEL_ATOMIC(type, action, operand, NULL))
#define YONDER_NV_UPDATES(stem, type, silent_name, fetching_name, op, action)                      \
    YONDER_NV_CALL void silent_name(type *dest, type value, int pe) {                              \
        YONDER_NV_APPLY(stem, type, op, action, &value)                                            \
    }                                                                                              \
    YONDER_NV_CALL type fetching_name(type *dest, type value, int pe) {                            \
        YONDER_NV_FETCH(stem, type, op, action, &value, NULL)                                      \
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
        YONDER_NV_FETCH(stem, type, YONDER_ATOMIC_LOAD, YONDER_NV_DO_LOAD, NULL, NULL)             \
    }                                                                                              \
    YONDER_NV_CALL type nvshmem##stem##_swap(type *dest, type value, int pe) {                     \
        YONDER_NV_FETCH(stem, type, YONDER_ATOMIC_SWAP, YONDER_NV_DO_SWAP, &value, NULL)           \
    }                                                                                              \
    YONDER_NV_CALL void nvshmem##stem##_set(type *dest, type value, int pe) {                      \
        YONDER_NV_APPLY(stem, type, YONDER_ATOMIC_STORE, YONDER_NV_DO_STORE, &value)               \
    }

#define YONDER_NV_ATOMICS_REAL(stem, type, family)                                                 \
    YONDER_NV_ATOMICS_WORD(stem, type, family)                                                     \
    YONDER_NV_UPDATES(stem, type, nvshmemx##stem##_add, nvshmemx##stem##_fetch_add,                \
                      YONDER_ATOMIC_ADD, YONDER_NV_DO_ADD)

#define YONDER_NV_ATOMICS_COUNTER(stem, type, family)                                              \
    YONDER_NV_ATOMICS_WORD(stem, type, family)                                                     \
    YONDER_NV_UPDATES(stem, type, nvshmem##stem##_add, nvshmem##stem##_fetch_add,                  \
                      YONDER_ATOMIC_ADD, YONDER_NV_DO_ADD)                                         \
    YONDER_NV_CALL type nvshmem##stem##_compare_swap(type *dest, type expected, type value,        \
                                                     int pe) {                                     \
        YONDER_NV_FETCH(stem, type, YONDER_ATOMIC_COMPARE_SWAP, YONDER_NV_DO_COMPARE_SWAP,         \
                        &value, &expected)                                                         \
    }                                                                                              \
    YONDER_NV_CALL type nvshmem##stem##_fetch_inc(type *dest, int pe) {                            \
        const type value = 1;                                                                      \
        YONDER_NV_FETCH(stem, type, YONDER_ATOMIC_ADD, YONDER_NV_DO_ADD, &value, NULL)             \
    }                                                                                              \
    YONDER_NV_CALL void nvshmem##stem##_inc(type *dest, int pe) {                                  \
        const type value = 1;                                                                      \
        YONDER_NV_APPLY(stem, type, YONDER_ATOMIC_ADD, YONDER_NV_DO_ADD, &value)                   \
    }

#define YONDER_NV_ATOMICS_ALL(stem, type, family)                                                  \
    YONDER_NV_ATOMICS_COUNTER(stem, type, family)                                                  \
    YONDER_NV_UPDATES(stem, type, nvshmem##stem##_and, nvshmem##stem##_fetch_and,                  \
                      YONDER_ATOMIC_AND, YONDER_NV_DO_AND)                                         \
    YONDER_NV_UPDATES(stem, type, nvshmem##stem##_or, nvshmem##stem##_fetch_or,                    \
                      YONDER_ATOMIC_OR, YONDER_NV_DO_OR)                                           \
    YONDER_NV_UPDATES(stem, type, nvshmem##stem##_xor, nvshmem##stem##_fetch_xor,                  \
                      YONDER_ATOMIC_XOR, YONDER_NV_DO_XOR)

#define YONDER_NV_ATOMICS(name, type, family, waits, atomics, reductions)                          \
    YONDER_NV_ATOMICS_##atomics(_##name##_atomic, type, family)
/* clang-format on */
/* NOLINTEND(bugprone-macro-parentheses) */

YONDER_NV_TYPES(YONDER_NV_ATOMICS)

#endif
