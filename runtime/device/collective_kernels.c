/* The kernels behind collectives on a stream. Those for mapped teams have the steps inlined: again
 * for YONDER_WORLD, whose description is in constant memory, and once more for its allreduce. */
#include "common/direct.h"
#include "common/parts.h"
#include "common/short_step.h"
#include "device/kernel.h"

#include <yonder/core.h>

KERNEL void yonder_barrier_kernel(yonder_team team, yonder_site site) {
    kernel_take_turn();
    OBSERVE(DEED_BARRIER, YONDER_BLOCK, site);
    collective_barrier(team, (struct caller){YONDER_BLOCK, WAIT_BARRIER, site});
}

/* Of one round. The commonest has code of its own. */
KERNEL void yonder_allreduce_kernel(yonder_team team, struct reduction whole, int is_loose,
                                    yonder_site site) {
    const struct caller caller = {YONDER_BLOCK, WAIT_ALLREDUCE, site};
    kernel_take_turn();
    OBSERVE(DEED_ALLREDUCE, YONDER_BLOCK, site);
    observe_share(DEED_ALLREDUCE, team, whole.count * type_bytes(whole.type), NULL, YONDER_BLOCK,
                  site);
    if (collective_is_near(team, YONDER_BLOCK) && whole.type == YONDER_FLOAT32 &&
        whole.op == YONDER_SUM)
        collective_allreduce_near(
            (struct reduction){whole.dst, whole.src, whole.count, YONDER_FLOAT32, YONDER_SUM},
            is_loose, caller);
    else if (collective_is_near(team, YONDER_BLOCK))
        collective_allreduce_near(whole, is_loose, caller);
    else
        collective_allreduce(team, whole, is_loose, caller);
}

KERNEL void yonder_exchange_kernel(struct exchange exchange) {
    kernel_take_turn();
    exchange_run_observed(exchange);
}

/* The rest are for mapped teams. The host has prepared the exchange, but with its own view of the
 * team. `x` must be a copy of the kernel's argument, since LLVM takes each pointer in that to be
 * global. */
INLINE void adopt(struct exchange *x, struct team *team, yonder_team handle,
                  enum exchange_kind kind) {
    *team = team_get(handle, x->caller.site);
    team->bridge = NULL;
    x->team = team;
    x->kind = kind;
    x->caller.group = YONDER_BLOCK;
}

#define FOR_TEAM(run, exchange)                                                                    \
    ((exchange).handle != YONDER_WORLD       ? run(exchange, (exchange).handle, (exchange).kind)   \
     : (exchange).kind == EXCHANGE_ALLREDUCE ? run(exchange, YONDER_WORLD, EXCHANGE_ALLREDUCE)     \
                                             : run(exchange, YONDER_WORLD, (exchange).kind))

/* The number of blocks is a power of two. */
INLINE struct parts own_parts(const struct exchange *x) {
    const uint32_t count_log2 = x->parts_log2 - log2_below(block_count());
    return (struct parts){block_index() << count_log2, count_log2};
}

INLINE void enter(const struct exchange *x) {
    if (block_index() == 0)
        observe_enter(exchange_deed(x), YONDER_BLOCK, x->caller.site);
}

INLINE void leave(const struct exchange *x) {
    exchange_observe(x);
    observe_leave(&(struct observed){exchange_deed(x), YONDER_BLOCK, x->caller.site});
}

/* The block has met the other members, so all its threads have read the count. The last block to
 * get so far moves it on. */
INLINE void finish(const struct exchange *x, uint32_t number) {
    struct team_progress *const progress = x->team->progress;
    if (block_rank() == block_size() - 1 &&
        (block_count() == 1 || block_count_in(&progress->blocks_counted)))
        progress->rounds = number;
    if (block_index() == 0)
        leave(x);
}

INLINE void run_step(struct exchange x, yonder_team handle, enum exchange_kind kind) {
    struct team team;
    adopt(&x, &team, handle, kind);
    enter(&x);
    const uint32_t number = team.progress->rounds + 1;
    parts_step(&x, number, own_parts(&x));
    finish(&x, number);
}

/* For a staged exchange. */
KERNEL void yonder_step_kernel(struct exchange exchange) {
    kernel_take_turn();
    FOR_TEAM(run_step, exchange);
}

/* Keeps the compiler from putting that off until it is needed. */
INLINE void work_out_now(struct errand *errand) {
    __asm__ volatile("" : "+l"(errand->dst), "+l"(errand->src), "+r"(errand->bytes));
}

/* The threads find their errands while the kernel before this one still runs. */
INLINE void run_short_step(struct exchange x, struct short_step step, bool is_reduction) {
    struct team team;
    adopt(&x, &team, YONDER_WORLD, x.kind);
    struct errands errands = short_step_errands(&x, step);
    work_out_now(&errands.out);
    if (!is_reduction)
        work_out_now(&errands.in);
    kernel_take_turn();
    observe_enter(exchange_deed(&x), YONDER_BLOCK, x.caller.site);
    short_step_run(&x, step, errands, is_reduction);
    leave(&x);
}

/* For a short step of YONDER_WORLD, by one block. They are two, so that neither spills. */
KERNEL void yonder_short_copy_kernel(struct exchange exchange, struct short_step step) {
    run_short_step(exchange, step, false);
}

KERNEL void yonder_short_reduce_kernel(struct exchange exchange, struct short_step step) {
    run_short_step(exchange, step, true);
}

/* The first block speaks for all in the round of headers, and each listens. If the buffers do not
 * allow a direct exchange, one block does a staged one, and this returns false. */
INLINE bool begin(const struct exchange *x, uint32_t number) {
    enter(x);
    if (block_index() == 0) {
        headers_send(x, number);
        parts_meet(x, number, (struct parts){0, 0}, 0);
    } else {
        const struct round round = parts_round(x, number);
        round_meet(&round, 0, 0);
        group_sync(YONDER_BLOCK);
    }
    if (block_agrees(verdict_is_direct(x, headers_judge(x, number, block_rank(), block_size()))))
        return true;
    if (block_is_last(&x->team->progress->blocks_counted)) {
        struct exchange staged = *x;
        staged.team = team_find(x->handle, x->caller.site);
        if (block_rank() == 0)
            x->team->progress->rounds = number;
        group_sync(YONDER_BLOCK);
        exchange_finish(&staged);
        leave(x);
    }
    return false;
}

INLINE void move(const struct exchange *x, uint32_t header_round) {
    if (reduces(x))
        direct_pull(x, block_index(), block_count());
    else
        direct_push(x, header_round, block_index(), block_count());
}

INLINE void run_direct(struct exchange x, yonder_team handle, enum exchange_kind kind) {
    struct team team;
    adopt(&x, &team, handle, kind);
    const uint32_t number = team.progress->rounds + 1;
    if (!begin(&x, number))
        return;
    move(&x, number);
    parts_meet(&x, number + 1, own_parts(&x), x.parts_log2);
    finish(&x, number + 1);
}

/* For any other exchange, by a few blocks. */
KERNEL void yonder_direct_kernel(struct exchange exchange) {
    kernel_take_turn();
    FOR_TEAM(run_direct, exchange);
}

/* The same as two kernels. The second has many blocks, which must not hold the GPU while a member
 * has yet to arrive. Only its last block waits, so it need not be resident at once. */
KERNEL void yonder_begin_kernel(const struct exchange exchange) {
    struct exchange x = exchange;
    struct team team;
    kernel_await_turn();
    adopt(&x, &team, x.handle, x.kind);
    const uint32_t number = team.progress->rounds + 1;
    const bool move_follows = begin(&x, number);
    kernel_admit_next();
    if (block_rank() == 0)
        team.progress->move_follows = move_follows;
}

INLINE bool run_move(struct exchange x, yonder_team handle, enum exchange_kind kind) {
    struct team team;
    adopt(&x, &team, handle, kind);
    if (!team.progress->move_follows)
        return false;
    move(&x, team.progress->rounds + 1);
    return true;
}

/* The team is looked up again after the move. To keep it, every thread would spill it, and so many
 * threads' stacks would push the data out of the cache. */
KERNEL void yonder_move_kernel(const struct exchange exchange) {
    kernel_take_turn();
    if (!FOR_TEAM(run_move, exchange))
        return;
    struct exchange x = exchange;
    struct team team;
    adopt(&x, &team, x.handle, x.kind);
    if (!block_is_last(&team.progress->blocks_counted))
        return;
    const uint32_t number = team.progress->rounds + 2;
    parts_meet(&x, number, parts_all(&x), x.parts_log2);
    if (block_rank() == 0)
        team.progress->rounds = number;
    leave(&x);
}
