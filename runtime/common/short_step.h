/* A staged exchange of a mapped team that is so short that each thread moves a few units. What
 * takes the time then is to find the addresses, so that is done apart, and ahead. The other members
 * see what they would of parts_step. */
#ifndef COMMON_SHORT_STEP_H
#define COMMON_SHORT_STEP_H

#include "common/parts.h"

/* A thread's turns each wait for memory, so with more of them parts_step is quicker. */
#define SHORT_STEP_TURNS 4U

/* The group has a crew of threads for each member. */
struct short_step {
    uint32_t unit_log2;
    uint32_t crew_log2;
};

/* Returns whether the exchange is short for so many threads. */
INLINE bool short_step_plan(const struct exchange *x, uint32_t most_threads,
                            struct short_step *step) {
    const uint32_t most_crew = most_threads / (uint32_t)x->team->size;
    step->unit_log2 = (uint32_t)__builtin_ctzll((uintptr_t)x->dst | (uintptr_t)x->src |
                                                x->slice_bytes | sizeof(word128));
    const size_t units = larger(x->slice_bytes >> step->unit_log2, 1);
    step->crew_log2 = (uint32_t)smaller(log2_above(units), log2_below(most_crew));
    return most_crew && units <= SHORT_STEP_TURNS << step->crew_log2;
}

/* One thread's share of a span, which is `bytes` long from here on. The side that is the stage is
 * in its first half. */
struct errand {
    char *dst;
    const char *src;
    uint32_t bytes;
};

struct errands {
    struct errand out, in;
};

INLINE struct errands short_step_errands(const struct exchange *x, struct short_step step) {
    const uint32_t thread = group_rank(x->caller.group);
    const int rank = (int)(thread >> step.crew_log2);
    if (rank >= x->team->size)
        return (struct errands){0};
    const uint32_t at = (thread % (1U << step.crew_log2)) << step.unit_log2;
    const struct member member = team_member(x->team, rank);
    const struct span out = span_part(span_between(x, x->team->rank, rank), at, SIZE_MAX);
    const struct span in = span_part(span_between(x, rank, x->team->rank), at, SIZE_MAX);
    void *const cell = member_scratch(member, step_cell(x, 0, x->team->rank) + at);
    return (struct errands){
        {window_peer(window_get(), cell, member.pe), x->src + out.src_at, (uint32_t)out.bytes},
        {x->dst + in.dst_at, step_cell(x, 0, rank) + at, (uint32_t)in.bytes}};
}

INLINE word128 errand_load(struct errand errand, struct short_step step, uint32_t at) {
    return at < errand.bytes ? unit_load(errand.src + at, 1U << step.unit_log2) : (word128){0};
}

/* `word` is the first, which the caller has loaded. */
INLINE void errand_run(struct errand errand, struct short_step step, word128 word) {
#pragma nounroll
    for (uint32_t at = 0; at < errand.bytes; word = errand_load(errand, step, at)) {
        unit_store(errand.dst + at, word, 1U << step.unit_log2);
        at += 1U << (step.unit_log2 + step.crew_log2);
    }
}

INLINE void short_step_combine(const struct exchange *x, struct short_step step, uint32_t round) {
    const struct stretch all = {rows_of_one(x->dst), stage_rows(x->team, round, 0), 0,
                                x->slice_bytes, 1U << step.unit_log2};
    if (x->op != YONDER_SUM || !stretch_try_sum(all, x->type, x->caller.group))
        stretch_combine(all, x->type, x->op, 1, x->caller.group);
}

/* From start to end. `is_reduction` is a constant. */
INLINE void short_step_run(const struct exchange *x, struct short_step step, struct errands errands,
                           bool is_reduction) {
    uint32_t rounds = x->team->progress->rounds;
    const word128 first = errand_load(errands.out, step, 0);
    /* Keeps the second load from waiting for the first. */
    __asm__ volatile("" : "+r"(rounds)::"memory");
    const uint32_t number = rounds + 1;
    const ptrdiff_t half = stage_cell(x->team, number, 0) - stage_cell(x->team, 0, 0);
    errands.out.dst += half;
    errands.in.src += half;
    errand_run(errands.out, step, first);
    parts_meet(x, number, parts_all(x), x->parts_log2);
    if (is_reduction)
        short_step_combine(x, step, number);
    else
        errand_run(errands.in, step, errand_load(errands.in, step, 0));
    if (group_rank(x->caller.group) == 0)
        x->team->progress->rounds = number;
}

#endif
