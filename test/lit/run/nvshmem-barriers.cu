// NVSHMEM's barriers wait for every member and complete its puts. Its syncs only wait.
// REQUIRES: gpu
// LEVELS: O2
// RUN: %run -n 3 %program | grep -x 'all 3 PEs passed'
// RUN: %run -n 4 %program | grep -x 'all 4 PEs passed'
#include "Inputs/nvshmem-cases.h"

// A case's kind is a set of these.
enum { COMPLETES = 0, ONLY_WAITS = 1, WORLD = 2 };

// Each member writes the round's number into its own cell at every member.
static __device__ __noinline__ void announce(const Call &c, int kind) {
    if (threadIdx.x != 0)
        return;
    for (int rank = 0; rank < nvshmem_team_n_pes(c.team); rank++)
        nvshmem_int_put_nbi(c.dest<int>() + nvshmem_team_my_pe(c.team), c.source<int>(), 1,
                            world_pe(c.team, rank));
    if (kind & ONLY_WAITS)
        nvshmem_quiet();
}

static __device__ __noinline__ void inspect(const Call &c) {
    for (int rank = 0; rank < nvshmem_team_n_pes(c.team); rank++)
        EXPECT_EQ(c.dest<volatile int>()[rank], *c.source<int>());
}

#define IN_KERNEL(form, name, kind, call)                                                          \
    NAMED_CASE(form, name, int, kind, announce(c, kind); call; inspect(c))
#define ON_TEAM(form, name, kind) IN_KERNEL(form, name, kind, succeeds(name(c.team)))
#define ON_WORLD(form, name, kind) IN_KERNEL(form, name, (kind) | WORLD, name())

CASE(host, barrier, int, COMPLETES, succeeds, c.team)
CASE(host, team_sync, int, ONLY_WAITS, succeeds, c.team)
NAMED_CASE(host, nvshmem_barrier_all, int, COMPLETES | WORLD, nvshmem_barrier_all())
NAMED_CASE(host, nvshmem_sync_all, int, ONLY_WAITS | WORLD, nvshmem_sync_all())
DEFINE_CASE(host, nvshmem_sync, int, ONLY_WAITS, succeeds(nvshmem_sync(c.team)))

CASE(stream, barrier, int, COMPLETES, succeeds, c.team)
CASE(stream, team_sync, int, ONLY_WAITS, succeeds, c.team)
NAMED_CASE(stream, nvshmemx_barrier_all_on_stream, int, COMPLETES | WORLD,
           nvshmemx_barrier_all_on_stream(stream))
NAMED_CASE(stream, nvshmemx_sync_all_on_stream, int, ONLY_WAITS | WORLD,
           nvshmemx_sync_all_on_stream(stream))

ON_TEAM(thread, nvshmem_barrier, COMPLETES)
ON_TEAM(thread, nvshmem_team_sync, ONLY_WAITS)
ON_WORLD(thread, nvshmem_barrier_all, COMPLETES)
ON_WORLD(thread, nvshmem_sync_all, ONLY_WAITS)

ON_TEAM(warp, nvshmemx_barrier_warp, COMPLETES)
ON_TEAM(warp, nvshmemx_team_sync_warp, ONLY_WAITS)
ON_WORLD(warp, nvshmemx_barrier_all_warp, COMPLETES)
ON_WORLD(warp, nvshmemx_sync_all_warp, ONLY_WAITS)

#if HAS_NEWER_CALLS
ON_TEAM(warpgroup, nvshmemx_barrier_warpgroup, COMPLETES)
#endif

ON_TEAM(block, nvshmemx_barrier_block, COMPLETES)
ON_TEAM(block, nvshmemx_team_sync_block, ONLY_WAITS)
ON_WORLD(block, nvshmemx_barrier_all_block, COMPLETES)
ON_WORLD(block, nvshmemx_sync_all_block, ONLY_WAITS)

static void announce_from_host(const Case &test, const Call &call) {
    int *const own = call.dest<int>() + nvshmem_team_my_pe(call.team);
    for (int rank = 0; rank < nvshmem_team_n_pes(call.team); rank++) {
        const int pe = world_pe(call.team, rank);
        if (test.form == Form::host)
            nvshmem_int_put_nbi(own, call.source<int>(), 1, pe);
        else
            nvshmemx_int_put_nbi_on_stream(own, call.source<int>(), 1, pe, stream);
    }
    if (test.kind & ONLY_WAITS)
        test.quiet();
}

static void check(const Case &test, Call call, nvshmem_team_t team, int round) {
    step("%s%s on team %d", test.name, test.form == Form::host ? " from the host" : "", team);
    call.team = team;
    store(static_cast<int *>(call.from), round);
    nvshmem_barrier_all();
    if (team == NVSHMEM_TEAM_INVALID)
        return;
    if (nvshmem_team_my_pe(team) == round % nvshmem_team_n_pes(team))
        dawdle();
    if (!test.is_kernel())
        announce_from_host(test, call);
    test.run(call);
    for (int rank = 0; rank < nvshmem_team_n_pes(team); rank++)
        EXPECT_EQ(load(call.dest<int>() + rank), round);
    finish();
}

int main() {
    start();
    Call call = {};
    call.to = symmetric<int>(most_pes);
    call.from = symmetric<int>(1);
    const nvshmem_team_t alternate = split_alternate_pes();
    int round = 0;
    for_each_case([&](const Case &test) {
        check(test, call, NVSHMEM_TEAM_WORLD, ++round);
        check(test, call, test.kind & WORLD ? NVSHMEM_TEAM_WORLD : alternate, ++round);
    });
    return pass();
}
