/* The algorithms that warps, blocks and grids run, with CPU threads as the groups of several PEs.
 */
#include "common/collective.h"

#include "common/bulk.h"
#include "common/copy.h"
#include "common/rows.h"
#include "host/base/array.h"
#include "unit.h"

#include <yonder/core.h>

enum { PES = 3, THREADS = 4, CELL_BYTES = 6144, MOST = 2500, TURNS = 12 };

struct buffers {
    double dst[PES * MOST], src[PES * MOST];
};

struct slot {
    _Alignas(TEAM_UNIT_BYTES) struct team team;
    struct member members[PES];
    struct team_progress progress;
    uint64_t inbox[2 * PES * TEAM_FEWEST_PACKETS];
    _Alignas(16) char stage[2 * PES * CELL_BYTES];
    struct buffers symmetric;
    pthread_barrier_t barrier;
    uint64_t shared;
};

static struct slot slots[PES];
static struct buffers private[PES];
static int mistakes;

/* The GPU's way of moving data, in place of the host's. */

uint64_t bulk_identity(const void *address, size_t bytes) {
    const size_t offset = (uintptr_t)address - (uintptr_t)slots;
    return offset + bytes <= sizeof slots && offset < sizeof slots ? (offset % sizeof *slots) + 1
                                                                   : 0;
}

void bulk_copy(void *dst, const void *src, size_t bytes, struct crew crew, yonder_site site) {
    (void)site;
    copy_bytes(dst, src, bytes, crew.rank, crew.size);
}

void bulk_put(void *address, const void *src, size_t bytes, int pe, struct crew crew,
              yonder_site site) {
    bulk_copy(window_peer(window_get(), address, pe), src, bytes, crew, site);
}

bool bulk_can_pull(const struct team *team, const void *dst, const void *src, size_t bytes) {
    return team && dst && src && bytes;
}

void bulk_pull(const struct team *team, struct reduction part, bool to_all, yonder_group group,
               yonder_site site) {
    (void)site;
    rows_pull(team, part, to_all, group);
}

static void expect(bool holds) { __atomic_fetch_add(&mistakes, !holds, __ATOMIC_RELAXED); }

static double value(int turn, int pe, size_t index) { return (double)index + (turn * pe * 10000); }

/* Each thread reads what others of its group wrote, with no synchronisation but the calls' own. */
static void take_turn(int turn, int pe, struct buffers *own, size_t count) {
    const yonder_team team = slots[pe].team.handle;
    const size_t bytes = count * sizeof(double);
    for (size_t i = cpu_group.rank; i < PES * count; i += THREADS)
        own->src[i] = value(turn, pe, i);
    yonder_core_allreduce(team, own->dst, own->src, count, YONDER_FLOAT64, YONDER_SUM, YONDER_BLOCK,
                          NULL);
    for (size_t i = 0; i < count; i++)
        expect(own->dst[i] == 3 * value(turn, 1, i));
    yonder_core_alltoall(team, own->dst, own->src, bytes, YONDER_BLOCK, NULL);
    for (size_t i = 0; i < PES * count; i++)
        expect(own->dst[i] == value(turn, (int)(i / count), ((size_t)pe * count) + (i % count)));
    yonder_core_broadcast(team, own->dst, own->src + 1, bytes, turn % PES, YONDER_BLOCK, NULL);
    for (size_t i = 0; i < count; i++)
        expect(own->dst[i] == value(turn, turn % PES, i + 1));
    yonder_core_reduce_scatter(team, own->dst, own->src, count, YONDER_FLOAT64, YONDER_MAX,
                               YONDER_BLOCK, NULL);
    for (size_t i = 0; i < count; i++)
        expect(own->dst[i] == value(turn, PES - 1, ((size_t)pe * count) + i));
    yonder_core_allgather(team, own->dst, own->src, bytes, YONDER_BLOCK, NULL);
    for (size_t i = 0; i < PES * count; i++)
        expect(own->dst[i] == value(turn, (int)(i / count), i % count));
}

static void *member(void *identity) {
    static const size_t counts[] = {1, 64, 700, MOST, 65};
    const int pe = (int)(intptr_t)identity / THREADS;
    struct slot *const slot = &slots[pe];
    cpu_group = (struct cpu_group){(uint32_t)(intptr_t)identity % THREADS, THREADS, &slot->barrier,
                                   &slot->shared};
    for (int turn = 0; turn < TURNS; turn++)
        take_turn(turn, pe, turn % 2 ? &private[pe] : &slot->symmetric, counts[turn % 5]);
    return NULL;
}

/* The process has one window, whose own slot is PE 0's. Giving each PE a team whose members are
 * numbered from its own slot makes the same arithmetic lead from there to the others. */
static void create_team(int pe, uint32_t first_round, uint32_t stale_round) {
    struct slot *const slot = &slots[pe];
    for (int rank = 0; rank < PES; rank++)
        slot->members[rank].pe = rank - pe;
    slot->team = (struct team){.inbox = slot->inbox,
                               .stage = slot->stage,
                               .progress = &slot->progress,
                               .members = slot->members,
                               .islanders = slot->members,
                               .island_size = PES,
                               .island_rank = pe,
                               .size = PES,
                               .rank = pe,
                               .rows = PES,
                               .packets = TEAM_FEWEST_PACKETS,
                               .cell_bytes = CELL_BYTES,
                               .handle = (1 << TEAM_STAMP_SHIFT) +
                                         (pe * (int)(sizeof *slot / TEAM_UNIT_BYTES))};
    slot->progress.rounds = first_round;
    for (size_t i = 0; i < COUNT_OF(slot->inbox); i++)
        slot->inbox[i] = (uint64_t)stale_round << 32;
    pthread_barrier_init(&slot->barrier, NULL, THREADS);
}

static void run_from(uint32_t first_round, uint32_t stale_round) {
    static uint64_t board[512];
    static const struct team_directory directory = {.arena = (const char *)slots,
                                                    .arena_bytes = sizeof slots};
    pthread_t threads[PES * THREADS];
    /* The board needs room for PEs from -PES to PES. */
    cpu_state = (struct pe_state){
        .board = (struct job_board *)(board + PES), .n_pes = 2 * PES, .teams = &directory};
    cpu_window = (struct yonder_window){(char *)slots, sizeof *slots, 0, -PES, 2 * PES, false};
    for (int pe = 0; pe < PES; pe++)
        create_team(pe, first_round, stale_round);
    for (intptr_t i = 0; i < (intptr_t)COUNT_OF(threads); i++)
        assert_int_equal(pthread_create(&threads[i], NULL, member, (void *)i), 0);
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        pthread_join(threads[i], NULL);
    assert_int_equal(mistakes, 0);
}

TEST(groups_call_back_to_back) { run_from(0, 0); }

/* The first full round is number 2, and the inboxes still hold the last round 2's packets. */
TEST(stale_packets_do_not_survive_the_wrap) { run_from(UINT32_MAX - 3, 2); }

RUN_TESTS(cmocka_unit_test(groups_call_back_to_back),
          cmocka_unit_test(stale_packets_do_not_survive_the_wrap))
