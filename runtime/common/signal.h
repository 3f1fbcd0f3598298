/* What signals, waits and tests mean, on either side. */
#ifndef COMMON_SIGNAL_H
#define COMMON_SIGNAL_H

#include "common/atomic.h"
#include "common/observe.h"
#include "common/wait.h"
#include "common/window.h"

INLINE uint32_t signal_code(const uint64_t *signal, yonder_signal_op op, yonder_site site) {
    require_aligned(signal, sizeof *signal, site);
    if (UNLIKELY(op != YONDER_SET && op != YONDER_ADD))
        fault_raise(FAULT_BAD_SIGNAL, op, 0, site);
    return atomic_code(op == YONDER_SET ? YONDER_ATOMIC_STORE : YONDER_ATOMIC_ADD, YONDER_UINT64) |
           YONDER_ATOMIC_NO_RESULT;
}

struct condition {
    const void *word;
    yonder_type type;
    yonder_cmp cmp;
    uint64_t value;
    yonder_site site;
};

INLINE struct condition condition_of(const volatile void *word, yonder_type type, yonder_cmp cmp,
                                     uint64_t value, yonder_site site) {
    require_running(site);
    if (UNLIKELY(!type_is_valid(type) || !type_is_integer(type) || cmp < YONDER_EQ ||
                 cmp > YONDER_GE))
        fault_raise(FAULT_BAD_COMPARISON, type, cmp, site);
    require_aligned(word, type_bytes(type), site);
    return (struct condition){(const void *)word, type, cmp, combine_widen(type, value), site};
}

/* `seen` is widened. */
INLINE bool condition_holds(struct condition condition, uint64_t seen) {
    const bool equal = seen == condition.value;
    const bool at_most = combine(condition.type, YONDER_MIN, seen, condition.value) == seen;
    switch (condition.cmp) {
    case YONDER_EQ:
        return equal;
    case YONDER_NE:
        return !equal;
    case YONDER_GT:
        return !at_most;
    case YONDER_LE:
        return at_most;
    case YONDER_LT:
        return at_most && !equal;
    default:
        return !at_most || equal;
    }
}

typedef uint64_t word_reader(const void *word, uint32_t bytes);

/* Acquire: pairs with the release of a signal, or with the fence ahead of a store. */
INLINE uint64_t word_acquire(const void *word, uint32_t bytes) {
#define LOAD(type) __atomic_load_n((const type *)word, __ATOMIC_ACQUIRE)
    return WORD_BY_SIZE(bytes, LOAD);
#undef LOAD
}

INLINE uint64_t condition_read(struct condition condition, word_reader *read) {
    return combine_widen(condition.type, read(condition.word, type_bytes(condition.type)));
}

INLINE void condition_testify(struct condition condition, word_reader *read,
                              const struct wait *wait, enum wait_form form, size_t index) {
    const uint64_t seen = condition_read(condition, read);
    if (!condition_holds(condition, seen))
        wait_testify(wait, (struct purpose){0, form, condition.type, condition.cmp, (int32_t)index},
                     condition.value, seen);
}

/* Returns the value that met the condition. */
INLINE uint64_t condition_await(struct condition condition, word_reader *read, yonder_site site) {
    for (struct wait wait = wait_begin(WAIT_WORD, WAIT_FOR_ANYONE, site);;) {
        uint64_t seen = 0;
        do
            seen = condition_read(condition, read);
        while (!condition_holds(condition, seen) && wait_spins(&wait));
        if (LIKELY(condition_holds(condition, seen)))
            return seen;
        if (wait_rest(&wait))
            condition_testify(condition, read, &wait, FORM_WORD, 0);
    }
}

/* A program may poll with tests instead of waiting, so a test that fails serves others too. Returns
 * whether a testimony is wanted. A test cannot know that it is slow, so a kernel's does not look.
 */
INLINE bool test_rest(void) {
    serve_others();
    return BOARD_IS_NEAR && UNLIKELY(load_relaxed(&state_get().board->notices) & NOTICE_INQUIRY);
}

INLINE bool condition_test(struct condition condition, word_reader *read) {
    if (condition_holds(condition, condition_read(condition, read)))
        return true;
    if (test_rest())
        condition_testify(condition, read,
                          &(struct wait){.site = condition.site, .reason = WAIT_TEST}, FORM_WORD,
                          0);
    return false;
}

/* One condition on each word of an array, but for those whose `skip` is not zero. */
struct watch {
    struct condition first;
    size_t count;
    const int *skip;
    size_t *indices;
    yonder_quorum quorum;
    const void *values; /* one for each word, or NULL */
    size_t start;       /* the word to look at first */
};

/* The clock scatters the starts, so that no word that is ready can starve. */
INLINE struct watch watch_each(struct watch watch, const void *values) {
    watch.values = values;
    if (watch.quorum == YONDER_ANY)
        watch.start = (((clock_ns() * 0x9e3779b97f4a7c15U) >> 32) * (uint32_t)watch.count) >> 32;
    return watch;
}

INLINE struct condition watch_condition(struct watch watch, size_t index) {
    const uint32_t bytes = type_bytes(watch.first.type);
    watch.first.word = (const char *)watch.first.word + (index * bytes);
    if (watch.values)
        watch.first.value = combine_widen(
            watch.first.type, word_load((const char *)watch.values + (index * bytes), bytes));
    return watch.first;
}

/* Looks at the words from `*from` on, and returns whether there is nothing left to wait for. For
 * YONDER_ALL, a word that has met the condition once is not looked at again. */
INLINE bool watch_look(struct watch watch, word_reader *read, size_t *from, size_t *result) {
    size_t found = 0;
    bool is_pending = false;
#pragma nounroll
    for (size_t turn = *from; turn < watch.count; turn++) {
        const size_t i = turn + watch.start - (turn + watch.start < watch.count ? 0 : watch.count);
        if (watch.skip && watch.skip[i])
            continue;
        const struct condition condition = watch_condition(watch, i);
        const bool holds = condition_holds(condition, condition_read(condition, read));
        if (watch.quorum == YONDER_ALL && !holds) {
            *from = turn;
            *result = false;
            return false;
        }
        if (watch.quorum == YONDER_ANY && holds) {
            *result = i;
            return true;
        }
        if (watch.quorum == YONDER_SOME && holds)
            watch.indices[found++] = i;
        is_pending |= !holds;
    }
    *result = watch.quorum == YONDER_SOME  ? found
              : watch.quorum == YONDER_ANY ? YONDER_NO_INDEX
                                           : true;
    return found || !is_pending;
}

/* Of the first word that is watched, from `from` on. */
INLINE void watch_testify(struct watch watch, word_reader *read, const struct wait *wait,
                          size_t from) {
#pragma nounroll
    while (watch.skip && from + 1 < watch.count && watch.skip[from])
        from++;
    condition_testify(watch_condition(watch, from), read, wait,
                      watch.count == 1             ? FORM_WORD
                      : watch.quorum == YONDER_ALL ? FORM_ALL_WORDS
                                                   : FORM_ANY_WORD,
                      from);
}

/* One thread looks for the group, so that a value which passes quickly cannot strand the others. */
INLINE size_t watch_run(struct watch watch, word_reader *read, yonder_blocking blocking,
                        yonder_group group, yonder_site site) {
    OBSERVE(blocking ? DEED_WAIT : DEED_TEST, group, site);
    size_t from = 0;
    size_t result = 0;
    require_count(watch.count, site);
    require_buffer(watch.first.word, watch.count, site);
    require_buffer(watch.indices, watch.quorum == YONDER_SOME ? watch.count : 0, site);
    require_list(watch.skip, site);
    require_list(watch.indices, site);
    require_list(watch.values, site);
    group_enter(group, site);
    if (group_rank(group) == 0) {
        struct wait wait = wait_begin(blocking ? WAIT_WORD : WAIT_TEST, WAIT_FOR_ANYONE, site);
        while (!watch_look(watch, read, &from, &result)) {
            if (blocking ? wait_rest(&wait) : test_rest())
                watch_testify(watch, read, &wait, from);
            if (!blocking)
                break;
        }
    }
    return group_share(group, result);
}

#endif
