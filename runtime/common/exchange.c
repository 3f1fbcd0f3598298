/* An exchange from start to end, by one group. Its steps are functions here, to keep kernels small.
 */
#include "common/exchange.h"

#include "common/direct.h"
#include "common/parts.h"

static NOINLINE void meet(const struct exchange *x) {
    round_run_outlined(&(struct round){x->team, REDUCTION_OF_NOTHING, .caller = x->caller});
}

static NOINLINE void send_step(const struct exchange *x, size_t done, uint32_t round) {
    stage_send(x, (struct piece){done, step_bytes(x), 0}, round);
}

static NOINLINE void receive_step(const struct exchange *x, size_t done, uint32_t round) {
    stage_receive(x, (struct piece){done, step_bytes(x), 0}, round);
}

static NOINLINE void send_headers(const struct exchange *x) {
    headers_send(x, x->team->progress->rounds + 1);
}
static NOINLINE void push(const struct exchange *x) {
    direct_push(x, x->team->progress->rounds, 0, 1);
}

INLINE void count_round(const struct exchange *x, uint32_t number) {
    if (group_rank(x->caller.group) == 0)
        x->team->progress->rounds = number;
    group_sync(x->caller.group);
}

/* The end of a direct exchange. */
static NOINLINE void meet_in_parts(const struct exchange *x) {
    const uint32_t number = x->team->progress->rounds + 1;
    parts_meet(x, number, parts_all(x), x->parts_log2);
    count_round(x, number);
}

INLINE void run_staged(const struct exchange *x, size_t longest_bytes) {
    size_t done = 0;
#pragma nounroll
    do {
        const uint32_t round = x->team->progress->rounds + 1;
        send_step(x, done, round);
        meet(x);
        receive_step(x, done, round);
        done += step_bytes(x);
    } while (done < longest_bytes);
    group_sync(x->caller.group);
}

/* What is left once each member has its own slice of `dst`. */
INLINE void gather(struct exchange *x, struct verdict verdict) {
    x->kind = EXCHANGE_ALLGATHER;
    x->src = x->dst + slice_of(x, x->team->rank).dst_at;
    if (verdict.pushes) {
        push(x);
        meet(x);
    } else {
        run_staged(x, verdict.longest_bytes);
    }
}

NOINLINE void exchange_finish(struct exchange *x) {
    const struct team *const team = x->team;
    const struct verdict verdict = !x->is_staged
                                       ? headers_judge(x, team->progress->rounds, 0, 1)
                                       : (struct verdict){.longest_bytes = x->slice_bytes};
    if (x->kind == EXCHANGE_BROADCAST && verdict.pushes && team->bridge && team->size > 2) {
        /* The root's data then crosses its link once, and not once for each member. */
        x->kind = EXCHANGE_SCATTER;
        x->is_whole = false;
        x->slice_bytes = share_bytes(x->total_bytes, (uint32_t)team->size);
        push(x);
        meet(x);
        gather(x, verdict);
    } else if (verdict_is_direct(x, verdict)) {
        if (reduces(x))
            direct_pull(x, 0, 1);
        else
            push(x);
        if (team->bridge)
            meet(x);
        else
            meet_in_parts(x);
    } else {
        run_staged(x, verdict.longest_bytes);
        if (x->kind == EXCHANGE_ALLREDUCE && !x->is_whole)
            gather(x, verdict);
    }
}

/* The quick case works on copies, since on a GPU each acquire drops what is in memory from the
 * cache. */
NOINLINE void exchange_run(struct exchange *exchange) {
    struct team team = team_get(exchange->handle, exchange->caller.site);
    struct exchange x = *exchange;
    x.team = &team;
    exchange_prepare(&x, !team.bridge);
    group_enter(x.caller.group, x.caller.site);
    if (x.is_staged && !team.bridge) {
        const uint32_t number = team.progress->rounds + 1;
        team.bridge = NULL; /* It is already, but the optimiser needs telling. */
        parts_step(&x, number, parts_all(&x));
        count_round(&x, number);
    } else {
        *exchange = x;
        exchange->team = team_find(x.handle, x.caller.site);
        if (!x.is_staged) {
            send_headers(exchange);
            meet(exchange);
        }
        exchange_finish(exchange);
    }
    if (x.caller.reason != WAIT_SPLIT)
        exchange_observe(&x);
}
