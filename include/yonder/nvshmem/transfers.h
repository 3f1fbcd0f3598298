/* NVSHMEM's puts, gets, signals and ordering calls, with and without a queue pair. */
#ifndef YONDER_NVSHMEM_TRANSFERS_H
#define YONDER_NVSHMEM_TRANSFERS_H

#include <yonder/nvshmem/forms.h>

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and lists. */
/* clang-format off */
#define YONDER_NV_BLOCK(type) type *dest, const type *source, size_t nelems
#define YONDER_NV_SIGNAL uint64_t *sig_addr, uint64_t signal, int sig_op
#define YONDER_NV_SIGNAL_ARGUMENTS sig_addr, signal, yonder_nv_signal_op(sig_op), pe

/* FORMS is given each call's name, parameters, core function and arguments. */
#define YONDER_NV_BLOCKS(FORMS, put_name, get_name, type, bytes)                                   \
    FORMS(void, put_name, (YONDER_NV_BLOCK(type), int pe),                                         \
          put, (dest, source, nelems * bytes, pe, YONDER_BLOCKING,))                               \
    FORMS(void, put_name##_nbi, (YONDER_NV_BLOCK(type), int pe),                                   \
          put, (dest, source, nelems * bytes, pe, YONDER_NONBLOCKING,))                            \
    FORMS(void, get_name, (YONDER_NV_BLOCK(type), int pe),                                         \
          get, (dest, source, nelems * bytes, pe, YONDER_BLOCKING,))                               \
    FORMS(void, get_name##_nbi, (YONDER_NV_BLOCK(type), int pe),                                   \
          get, (dest, source, nelems * bytes, pe, YONDER_NONBLOCKING,))                            \
    FORMS(void, put_name##_signal, (YONDER_NV_BLOCK(type), YONDER_NV_SIGNAL, int pe),              \
          put_signal, (dest, source, nelems * bytes, YONDER_NV_SIGNAL_ARGUMENTS,))                 \
    FORMS(void, put_name##_signal_nbi, (YONDER_NV_BLOCK(type), YONDER_NV_SIGNAL, int pe),          \
          put_signal, (dest, source, nelems * bytes, YONDER_NV_SIGNAL_ARGUMENTS,))

#define YONDER_NV_STRIDED(name, core, type, bytes)                                                 \
    YONDER_NV_FORMS(void, name, (type *dest, const type *source, ptrdiff_t dest_stride,            \
                                 ptrdiff_t source_stride, size_t nelems, int pe),                  \
                    core, (dest, source, bytes, YONDER_BLOCKING,                                   \
                           yonder_box_2d(1, nelems, (size_t)dest_stride, (size_t)source_stride),   \
                           pe,))

#define YONDER_NV_SIZED(bits)                                                                      \
    YONDER_NV_BLOCKS(YONDER_NV_FORMS, _put##bits, _get##bits, void, (bits / 8))                    \
    YONDER_NV_STRIDED(_iput##bits, put_box, void, (bits / 8))                                      \
    YONDER_NV_STRIDED(_iget##bits, get_box, void, (bits / 8))

/* A PE has one queue, whose order and completion cover whichever the program names. */
#define YONDER_NV_QUEUE __attribute__((unused)) nvshmemx_qp_handle_t qp
#define YONDER_NV_QUEUE_GROUPS(name, parameters, core, arguments)                                  \
    YONDER_NV_DEVICE YONDER_NV_FORM(void, nvshmemx_qp##name, parameters,                           \
                                    core, YONDER_NV_LIST arguments YONDER_THREAD)                  \
    YONDER_NV_GROUP_FORMS(void, _qp##name, parameters, core, arguments)
#define YONDER_NV_QUEUE_FORMS(result, name, parameters, core, arguments)                           \
    YONDER_NV_QUEUE_GROUPS(name, (YONDER_NV_LIST parameters, YONDER_NV_QUEUE), core, arguments)

/* In a kernel these are dest[0][[pe]] = value and source[0][[pe]]. On the host, unlike a remote
 * index, they must not wait for the default stream. */
#define YONDER_NV_STORE(type)                                                                      \
    YONDER_NV_BY_SIDE(                                                                             \
        yonder_core_put(dest, &value, sizeof(type), pe, YONDER_BLOCKING, YONDER_THREAD,            \
                        YONDER_NV_SITE),                                                           \
        dest[__yonder_index(pe, YONDER_NV_SITE, 0)] = value);
#define YONDER_NV_LOAD(type)                                                                       \
    YONDER_NV_BY_SIDE(                                                                             \
        type value;                                                                                \
        yonder_core_get(&value, source, sizeof(type), pe, YONDER_BLOCKING, YONDER_THREAD,          \
                        YONDER_NV_SITE);                                                           \
        return value;,                                                                             \
        return source[__yonder_index(pe, YONDER_NV_SITE, 0)];)

#define YONDER_NV_TRANSFERS(name, type, ...)                                                       \
    YONDER_NV_CALL void nvshmem_##name##_p(type *dest, type value, int pe) {                       \
        YONDER_NV_STORE(type)                                                                      \
    }                                                                                              \
    YONDER_NV_CALL type nvshmem_##name##_g(const type *source, int pe) { YONDER_NV_LOAD(type) }    \
    YONDER_NV_STREAM_FORM(void, _##name##_p, (type *dest, type value, int pe),                     \
                          store, (dest, &value, sizeof(type), pe,))                                \
    YONDER_NV_HOST type nvshmemx_##name##_g_on_stream(const type *source, int pe,                  \
                                                      yonder_stream stream) {                      \
        type value;                                                                                \
        yonder_nvshmem_load_on_stream(&value, source, sizeof(type), pe, stream, YONDER_NV_SITE);   \
        return value;                                                                              \
    }                                                                                              \
    YONDER_NV_BLOCKS(YONDER_NV_FORMS, _##name##_put, _##name##_get, type, sizeof(type))            \
    YONDER_NV_STRIDED(_##name##_iput, put_box, type, sizeof(type))                                 \
    YONDER_NV_STRIDED(_##name##_iget, get_box, type, sizeof(type))

#define YONDER_NV_QUEUED_TRANSFERS(name, type, ...)                                                \
    YONDER_NV_DEVICE void nvshmemx_qp_##name##_p(type *dest, type value, int pe,                   \
                                                 YONDER_NV_QUEUE) {                                \
        dest[__yonder_index(pe, YONDER_NV_SITE, 0)] = value;                                       \
    }                                                                                              \
    YONDER_NV_DEVICE type nvshmemx_qp_##name##_g(const type *source, int pe, YONDER_NV_QUEUE) {    \
        return source[__yonder_index(pe, YONDER_NV_SITE, 0)];                                      \
    }                                                                                              \
    YONDER_NV_BLOCKS(YONDER_NV_QUEUE_FORMS, _##name##_put, _##name##_get, type, sizeof(type))

#define YONDER_NV_ORDER(prefix, core)                                                              \
    YONDER_NV_CALL YONDER_NV_FORM(void, prefix##_##core, (void), core, YONDER_THREAD)              \
    YONDER_NV_HOST YONDER_NV_FORM(void, nvshmemx_##core##_on_stream, (yonder_stream stream),       \
                                  core##_on_stream, stream)                                        \
    YONDER_NV_GROUP_FORMS(void, _##core, (void), core, ())

YONDER_NV_TYPES(YONDER_NV_TRANSFERS)
YONDER_NV_SIZED(8)
YONDER_NV_SIZED(16)
YONDER_NV_SIZED(32)
YONDER_NV_SIZED(64)
YONDER_NV_SIZED(128)
YONDER_NV_BLOCKS(YONDER_NV_FORMS, _putmem, _getmem, void, 1)

YONDER_NV_CALL YONDER_NV_FORM(void, nvshmemx_signal_op, (YONDER_NV_SIGNAL, int pe),
                              signal, YONDER_NV_SIGNAL_ARGUMENTS, YONDER_THREAD)
YONDER_NV_STREAM_FORM(void, _signal_op, (YONDER_NV_SIGNAL, int pe),
                      signal, (YONDER_NV_SIGNAL_ARGUMENTS,))

YONDER_NV_ORDER(nvshmem, fence)
YONDER_NV_ORDER(nvshmem, quiet)
YONDER_NV_ORDER(nvshmemx, flush)

#if YONDER_NV_HAS_KERNELS
YONDER_NV_TYPES(YONDER_NV_QUEUED_TRANSFERS)
YONDER_NV_DEVICE YONDER_NV_FORM(void, nvshmemx_qp_signal_op,
                                (YONDER_NV_SIGNAL, int pe, YONDER_NV_QUEUE),
                                signal, YONDER_NV_SIGNAL_ARGUMENTS, YONDER_THREAD)
YONDER_NV_QUEUE_GROUPS(_fence, (int, nvshmemx_qp_handle_t *, int), fence, ())
YONDER_NV_QUEUE_GROUPS(_quiet, (int, nvshmemx_qp_handle_t *, int), quiet, ())

YONDER_NV_DEVICE YONDER_NV_FORM(void, nvshmemx_give_smem, (void *smem, size_t size),
                                lend, smem, smem ? size : 0, YONDER_THREAD)
YONDER_NV_DEVICE YONDER_NV_FORM(void, nvshmemx_release_smem, (void), reclaim, YONDER_THREAD)
#endif
/* clang-format on */
/* NOLINTEND(bugprone-macro-parentheses) */

/* NVSHMEM's own amounts, since programs lay their shared memory out by them. */
YONDER_NV_STEP int nvshmemx_ask_smem(nvshmemx_smem_amount_t amount) {
    return amount == NVSHMEMX_SMEM_BARRIERS_ONLY ? 1 << 10
           : amount == NVSHMEMX_SMEM_MINIMUM     ? 32 << 10
                                                 : 64 << 10;
}

/* The caller frees the array. */
YONDER_NV_HOST int nvshmemx_qp_create(int count, nvshmemx_qp_handle_t **handles) {
    return yonder_nvshmem_make_queues(count, handles, YONDER_NV_SITE);
}

#endif
