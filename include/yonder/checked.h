/* With yonder-cc --check, these stand in for the core's functions. Not for programs. */
#ifndef YONDER_CHECKED_H
#define YONDER_CHECKED_H

#include <yonder/check_abi.h>

#define YONDER_CHECK_STEP static inline __attribute__((always_inline))
#define YONDER_CHECK_LIST(...) __VA_ARGS__

#define YONDER_CHECK_THEIRS(address, bytes, use, pe)                                               \
    __yonder_check_access(__yonder_base_of(address), address, bytes, YONDER_CHECK_##use, pe, site)
#define YONDER_CHECK_MINE(address, bytes, use)                                                     \
    __yonder_check_access(__yonder_base_of(address), address, bytes,                               \
                          YONDER_CHECK_##use | YONDER_CHECK_LOCAL, 0, site)
#define YONDER_CHECK_SIZE(type) ((size_t)(type) & YONDER_TYPE_SIZE_MASK)
#define YONDER_CHECK_ALL(bytes) ((bytes) * (size_t)yonder_core_team_n_pes(team, site))

/* A count that is too large for any memory is the call's own to report. */
YONDER_ANYWHERE YONDER_CHECK_STEP size_t yonder_check_extent(yonder_box box, size_t row_pitch,
                                                             size_t plane_pitch) {
    if (!box.width || !box.height || !box.depth || (box.width | box.height | box.depth) >> 48)
        return 0;
    return ((box.depth - 1) * plane_pitch) + ((box.height - 1) * row_pitch) + box.width;
}
#define YONDER_CHECK_BOX(side)                                                                     \
    (yonder_check_extent(box, box.side##_row_pitch, box.side##_plane_pitch) * element_bytes)

/* The core takes no type for a collective that only copies, so the fronts send it in spare bits of
 * the size. Bytes go with any type. */
#define YONDER_CHECK_TAGGED 0x40U
YONDER_ANYWHERE YONDER_CHECK_STEP size_t yonder_check_tag(size_t bytes, unsigned type) {
    return bytes >> 48 || YONDER_CHECK_SIZE(type) < 2
               ? bytes
               : bytes | (size_t)(YONDER_CHECK_TAGGED << 8 | type) << 48;
}
#define YONDER_TYPED(bytes, type) yonder_check_tag(bytes, (unsigned)(type))
#define YONDER_CHECK_UNTAG                                                                         \
    const uint32_t type = bytes >> 56 == YONDER_CHECK_TAGGED                                       \
                              ? (uint32_t)(uint8_t)(bytes >> 48) << YONDER_CHECK_TYPE_SHIFT        \
                              : 0;                                                                 \
    bytes = type ? bytes << 16 >> 16 : bytes

/* The host's library sees its own flushes, even in a file that is not checked. */
#ifdef __CUDA_ARCH__
#define YONDER_CHECK_FLUSH(step, group) __yonder_check_flush(YONDER_CHECK_##step, group, site)
#else
#define YONDER_CHECK_FLUSH(step, group) (void)0
#endif

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are lists and statements. */
/* clang-format off */
/* A list ends with a comma, unless it is empty. */
#define YONDER_CHECK_FORM(side, result, name, parameters, arguments, checks) \
    side YONDER_CHECK_STEP result yonder_checked_##name(YONDER_CHECK_LIST parameters \
                                                        yonder_site site) { \
        checks; \
        YONDER_CHECK_RETURN_##result yonder_core_##name(YONDER_CHECK_LIST arguments site); \
    }
#define YONDER_CHECK_RETURN_void
#define YONDER_CHECK_FOR_GROUP(name, parameters, arguments, checks) \
    YONDER_CHECK_FORM(YONDER_ANYWHERE, void, name, \
                      (YONDER_CHECK_LIST parameters yonder_group group,), \
                      (YONDER_CHECK_LIST arguments group,), checks)
#define YONDER_CHECK_FOR_STREAM(name, parameters, arguments, checks) \
    YONDER_CHECK_FORM(, void, name##_on_stream, \
                      (YONDER_CHECK_LIST parameters yonder_stream stream,), \
                      (YONDER_CHECK_LIST arguments stream,), checks)
#define YONDER_CHECK_FORMS(name, parameters, arguments, checks, for_group) \
    YONDER_CHECK_FOR_GROUP(name, parameters, arguments, checks; for_group) \
    YONDER_CHECK_FOR_STREAM(name, parameters, arguments, checks)
#define YONDER_CHECK_COLLECTIVE(name, parameters, arguments, checks, what, count, root) \
    YONDER_CHECK_FOR_GROUP(name, (yonder_team team, YONDER_CHECK_LIST parameters), \
                           (team, YONDER_CHECK_LIST arguments), checks; \
        __yonder_check_collective(YONDER_CHECK_##what, team, count, root, group, site)) \
    YONDER_CHECK_FOR_STREAM(name, (yonder_team team, YONDER_CHECK_LIST parameters), \
                            (team, YONDER_CHECK_LIST arguments), checks; \
        __yonder_check_on_stream(YONDER_CHECK_##what, team, count, root, stream, site))

YONDER_CHECK_FORMS(put,
    (void *dst, const void *src, size_t bytes, int pe, yonder_blocking blocking,),
    (dst, src, bytes, pe, blocking,),
    YONDER_CHECK_THEIRS(dst, bytes, WRITE, pe); YONDER_CHECK_MINE(src, bytes, READ),
    if (!blocking) __yonder_check_source(src, bytes, 1, 0, 1, 0, group, site))
YONDER_CHECK_FORMS(get,
    (void *dst, const void *src, size_t bytes, int pe, yonder_blocking blocking,),
    (dst, src, bytes, pe, blocking,),
    YONDER_CHECK_THEIRS(src, bytes, READ, pe); YONDER_CHECK_MINE(dst, bytes, WRITE), (void)0)
YONDER_CHECK_FORMS(put_box,
    (void *dst, const void *src, size_t element_bytes, yonder_blocking blocking, yonder_box box,
     int pe,),
    (dst, src, element_bytes, blocking, box, pe,),
    YONDER_CHECK_THEIRS(dst, YONDER_CHECK_BOX(dst), WRITE, pe);
    YONDER_CHECK_MINE(src, YONDER_CHECK_BOX(src), READ),
    if (!blocking) __yonder_check_source(src, box.width * element_bytes, box.height,
                                         box.src_row_pitch * element_bytes, box.depth,
                                         box.src_plane_pitch * element_bytes, group, site))
YONDER_CHECK_FORMS(get_box,
    (void *dst, const void *src, size_t element_bytes, yonder_blocking blocking, yonder_box box,
     int pe,),
    (dst, src, element_bytes, blocking, box, pe,),
    YONDER_CHECK_THEIRS(src, YONDER_CHECK_BOX(src), READ, pe);
    YONDER_CHECK_MINE(dst, YONDER_CHECK_BOX(dst), WRITE), (void)0)
YONDER_CHECK_FOR_STREAM(store, (void *dst, const void *value, size_t bytes, int pe,),
    (dst, value, bytes, pe,), YONDER_CHECK_THEIRS(dst, bytes, WRITE, pe))

YONDER_CHECK_FORMS(signal, (uint64_t *signal, uint64_t value, yonder_signal_op op, int pe,),
    (signal, value, op, pe,), YONDER_CHECK_THEIRS(signal, sizeof *signal, SIGNAL, pe),
    YONDER_CHECK_FLUSH(ORDERS, group))
YONDER_CHECK_FORMS(put_signal,
    (void *dst, const void *src, size_t bytes, uint64_t *signal, uint64_t value,
     yonder_signal_op op, int pe,),
    (dst, src, bytes, signal, value, op, pe,),
    YONDER_CHECK_THEIRS(dst, bytes, WRITE, pe); YONDER_CHECK_MINE(src, bytes, READ);
    YONDER_CHECK_THEIRS(signal, sizeof *signal, SIGNAL, pe),
    YONDER_CHECK_FLUSH(ORDERS, group))

#define YONDER_CHECK_WORDS(count) YONDER_CHECK_MINE(words, (count) * YONDER_CHECK_SIZE(type), WAIT)
#define YONDER_CHECK_CONDITION yonder_type type, yonder_cmp cmp, uint64_t value,
YONDER_CHECK_FOR_STREAM(wait_all,
    (const volatile void *words, size_t count, const int *skip, YONDER_CHECK_CONDITION),
    (words, count, skip, type, cmp, value,), YONDER_CHECK_WORDS(count))
YONDER_CHECK_FOR_STREAM(wait_each,
    (const volatile void *words, size_t count, const int *skip,
     YONDER_CHECK_CONDITION const void *values,),
    (words, count, skip, type, cmp, value, values,), YONDER_CHECK_WORDS(count))

#define YONDER_CHECK_RETURN_int return
#define YONDER_CHECK_RETURN_size_t return
#define YONDER_CHECK_RETURN_uint64_t return
#define YONDER_CHECK_RETURN_yonder_team return
YONDER_CHECK_FORM(YONDER_ANYWHERE, uint64_t, atomic,
    (const void *word, uint32_t code, uint64_t operand, uint64_t expected, int pe,),
    (word, code, operand, expected, pe,),
    YONDER_CHECK_THEIRS(word, YONDER_CHECK_SIZE(code >> YONDER_ATOMIC_TYPE_SHIFT), ATOMIC, pe))
YONDER_CHECK_FORM(YONDER_ANYWHERE, uint64_t, wait,
    (const volatile void *words, YONDER_CHECK_CONDITION yonder_group group,),
    (words, type, cmp, value, group,), YONDER_CHECK_WORDS(1); YONDER_CHECK_FLUSH(AWAITS, group))
YONDER_CHECK_FORM(YONDER_ANYWHERE, int, test, (const volatile void *words, YONDER_CHECK_CONDITION),
    (words, type, cmp, value,), YONDER_CHECK_WORDS(1); YONDER_CHECK_FLUSH(AWAITS, YONDER_THREAD))
YONDER_CHECK_FORM(YONDER_ANYWHERE, size_t, watch,
    (const volatile void *words, size_t count, size_t *indices, const int *skip,
     YONDER_CHECK_CONDITION yonder_quorum quorum, yonder_blocking blocking, yonder_group group,),
    (words, count, indices, skip, type, cmp, value, quorum, blocking, group,),
    YONDER_CHECK_WORDS(count); YONDER_CHECK_FLUSH(AWAITS, group))
YONDER_CHECK_FORM(YONDER_ANYWHERE, size_t, watch_each,
    (const volatile void *words, size_t count, size_t *indices, const int *skip,
     YONDER_CHECK_CONDITION const void *values, yonder_quorum quorum, yonder_blocking blocking,),
    (words, count, indices, skip, type, cmp, value, values, quorum, blocking,),
    YONDER_CHECK_WORDS(count); YONDER_CHECK_FLUSH(AWAITS, YONDER_THREAD))

YONDER_CHECK_FOR_GROUP(fence, (), (), YONDER_CHECK_FLUSH(ORDERS, group))
YONDER_CHECK_FOR_GROUP(quiet, (), (), YONDER_CHECK_FLUSH(FLUSHES, group))
YONDER_CHECK_FOR_GROUP(flush, (), (), YONDER_CHECK_FLUSH(FLUSHES, group))
YONDER_CHECK_FOR_GROUP(sync_with, (const int *pes, size_t count,), (pes, count,),
    YONDER_CHECK_FLUSH(FLUSHES, group))

#define YONDER_CHECK_REDUCTION(name, what, src_bytes) \
    YONDER_CHECK_COLLECTIVE(name, \
        (void *dst, const void *src, size_t count, yonder_type type, yonder_op op,), \
        (dst, src, count, type, op,), \
        const size_t bytes = count * YONDER_CHECK_SIZE(type); \
        YONDER_CHECK_MINE(dst, bytes, WRITE); YONDER_CHECK_MINE(src, src_bytes, READ), \
        what | (uint32_t)type << YONDER_CHECK_TYPE_SHIFT | (uint32_t)op << YONDER_CHECK_OP_SHIFT, \
        count, 0)
YONDER_CHECK_COLLECTIVE(barrier, (), (), (void)0, BARRIER, 0, 0)
YONDER_CHECK_REDUCTION(allreduce, ALLREDUCE, bytes)
YONDER_CHECK_REDUCTION(reduce_scatter, REDUCE_SCATTER, YONDER_CHECK_ALL(bytes))
YONDER_CHECK_COLLECTIVE(broadcast, (void *dst, const void *src, size_t bytes, int root,),
    (dst, src, bytes, root,),
    YONDER_CHECK_UNTAG; YONDER_CHECK_MINE(dst, bytes, WRITE);
    YONDER_CHECK_MINE(src, yonder_core_team_pe(team, site) == root ? bytes : 0, READ),
    BROADCAST | type, bytes, root)
YONDER_CHECK_COLLECTIVE(allgather, (void *dst, const void *src, size_t bytes,), (dst, src, bytes,),
    YONDER_CHECK_UNTAG;
    YONDER_CHECK_MINE(dst, YONDER_CHECK_ALL(bytes), WRITE); YONDER_CHECK_MINE(src, bytes, READ),
    ALLGATHER | type, bytes, 0)
YONDER_CHECK_COLLECTIVE(alltoall, (void *dst, const void *src, size_t bytes,), (dst, src, bytes,),
    YONDER_CHECK_UNTAG;
    YONDER_CHECK_MINE(dst, YONDER_CHECK_ALL(bytes), WRITE);
    YONDER_CHECK_MINE(src, YONDER_CHECK_ALL(bytes), READ), ALLTOALL | type, bytes, 0)

#define YONDER_CHECK_SPANS(side, use) \
    __yonder_check_spans(__yonder_base_of(side), side, side##_counts, side##_offsets, \
                         element_bytes, team, YONDER_CHECK_##use, site)
#define YONDER_CHECK_VARIED(form, checks) \
    form(alltoallv, \
        (yonder_team team, void *dst, const size_t *dst_counts, const size_t *dst_offsets, \
         const void *src, const size_t *src_counts, const size_t *src_offsets, \
         size_t element_bytes,), \
        (team, dst, dst_counts, dst_offsets, src, src_counts, src_offsets, element_bytes,), checks)
YONDER_CHECK_VARIED(YONDER_CHECK_FOR_GROUP,
    __yonder_check_collective(YONDER_CHECK_ALLTOALLV, team, 0, 0, group, site);
    YONDER_CHECK_SPANS(dst, WRITE); YONDER_CHECK_SPANS(src, READ))
/* Its lists may not have been written yet. */
YONDER_CHECK_VARIED(YONDER_CHECK_FOR_STREAM,
    __yonder_check_on_stream(YONDER_CHECK_ALLTOALLV, team, 0, 0, stream, site))
YONDER_CHECK_FORM(, yonder_team, team_split, (yonder_team team, int colour, int key,),
    (team, colour, key,),
    __yonder_check_collective(YONDER_CHECK_SPLIT, team, 0, 0, YONDER_THREAD, site))
/* clang-format on */
/* NOLINTEND(bugprone-macro-parentheses) */

#define yonder_core_put yonder_checked_put
#define yonder_core_put_on_stream yonder_checked_put_on_stream
#define yonder_core_get yonder_checked_get
#define yonder_core_get_on_stream yonder_checked_get_on_stream
#define yonder_core_put_box yonder_checked_put_box
#define yonder_core_put_box_on_stream yonder_checked_put_box_on_stream
#define yonder_core_get_box yonder_checked_get_box
#define yonder_core_get_box_on_stream yonder_checked_get_box_on_stream
#define yonder_core_store_on_stream yonder_checked_store_on_stream
#define yonder_core_atomic yonder_checked_atomic
#define yonder_core_signal yonder_checked_signal
#define yonder_core_signal_on_stream yonder_checked_signal_on_stream
#define yonder_core_put_signal yonder_checked_put_signal
#define yonder_core_put_signal_on_stream yonder_checked_put_signal_on_stream
#define yonder_core_wait yonder_checked_wait
#define yonder_core_test yonder_checked_test
#define yonder_core_watch yonder_checked_watch
#define yonder_core_watch_each yonder_checked_watch_each
#define yonder_core_wait_all_on_stream yonder_checked_wait_all_on_stream
#define yonder_core_wait_each_on_stream yonder_checked_wait_each_on_stream
#define yonder_core_fence yonder_checked_fence
#define yonder_core_quiet yonder_checked_quiet
#define yonder_core_flush yonder_checked_flush
#define yonder_core_sync_with yonder_checked_sync_with
#define yonder_core_barrier yonder_checked_barrier
#define yonder_core_barrier_on_stream yonder_checked_barrier_on_stream
#define yonder_core_allreduce yonder_checked_allreduce
#define yonder_core_allreduce_on_stream yonder_checked_allreduce_on_stream
#define yonder_core_loose_allreduce yonder_checked_allreduce
#define yonder_core_loose_allreduce_on_stream yonder_checked_allreduce_on_stream
#define yonder_core_reduce_scatter yonder_checked_reduce_scatter
#define yonder_core_reduce_scatter_on_stream yonder_checked_reduce_scatter_on_stream
#define yonder_core_broadcast yonder_checked_broadcast
#define yonder_core_broadcast_on_stream yonder_checked_broadcast_on_stream
#define yonder_core_allgather yonder_checked_allgather
#define yonder_core_allgather_on_stream yonder_checked_allgather_on_stream
#define yonder_core_alltoall yonder_checked_alltoall
#define yonder_core_alltoall_on_stream yonder_checked_alltoall_on_stream
#define yonder_core_alltoallv yonder_checked_alltoallv
#define yonder_core_alltoallv_on_stream yonder_checked_alltoallv_on_stream
#define yonder_core_team_split yonder_checked_team_split

#endif
