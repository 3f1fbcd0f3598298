// NVSHMEM's teams: the predefined ones, splits, and teams made from a unique id.
// REQUIRES: gpu
// LEVELS: O2
// RUN: %run -n 1 %program | grep -x 'all 1 PEs passed'
// RUN: %run -n 3 %program | grep -x 'all 3 PEs passed'
// RUN: %run -n 4 %program | grep -x 'all 4 PEs passed'
#include "Inputs/nvshmem-expect.h"

// A team's PEs, by rank.
struct Members {
    int size, pes[most_pes];

    __host__ __device__ int rank_of(int pe) const {
        for (int rank = 0; rank < size; rank++)
            if (pes[rank] == pe)
                return rank;
        return -1;
    }
};

static Members strided(int first, int stride, int size) {
    Members members = {size, {}};
    for (int rank = 0; rank < size; rank++)
        members.pes[rank] = first + (rank * stride);
    return members;
}

static __host__ __device__ void check_queries(nvshmem_team_t team, const Members &members) {
    const int own = members.rank_of(nvshmem_my_pe());
    EXPECT_EQ(team == NVSHMEM_TEAM_INVALID, own < 0);
    EXPECT_EQ(nvshmem_team_my_pe(team), own);
    EXPECT_EQ(nvshmem_team_n_pes(team), own < 0 ? -1 : members.size);
    for (int rank = 0; rank < members.size; rank++)
        EXPECT_EQ(nvshmem_team_translate_pe(team, rank, NVSHMEM_TEAM_WORLD),
                  own < 0 ? -1 : members.pes[rank]);
    for (int pe = 0; pe < nvshmem_n_pes(); pe++)
        EXPECT_EQ(nvshmem_team_translate_pe(NVSHMEM_TEAM_WORLD, pe, team),
                  own < 0 ? -1 : members.rank_of(pe));
    EXPECT_EQ(nvshmem_team_translate_pe(team, members.size + 1, NVSHMEM_TEAM_WORLD), -1);
}

__global__ void query(nvshmem_team_t team, Members members) { check_queries(team, members); }

// The first holds this PE's number, and the rest are gathered.
static int *cells;

// Collective over the world.
static void check_team(nvshmem_team_t team, const Members &members) {
    check_queries(team, members);
    query<<<1, 1, 0, stream>>>(team, members);
    finish();
    clear(cells + 1, most_pes * sizeof *cells);
    nvshmem_barrier_all();
    if (team != NVSHMEM_TEAM_INVALID) {
        EXPECT_EQ(nvshmem_int_fcollect(team, cells + 1, cells, 1), NVSHMEMX_SUCCESS);
        for (int rank = 0; rank < members.size; rank++)
            EXPECT_EQ(load(cells + 1 + rank), members.pes[rank]);
    }
    nvshmem_barrier_all();
}

// For a team whose members depend on the machine.
static Members claimed_members(nvshmem_team_t team) {
    Members members = {nvshmem_team_n_pes(team), {}};
    for (int rank = 0; rank < members.size; rank++)
        members.pes[rank] = nvshmem_team_translate_pe(team, rank, NVSHMEM_TEAM_WORLD);
    return members;
}

// The tests run on one node.
static void check_predefined() {
    step("NVSHMEM_TEAM_WORLD");
    check_team(NVSHMEM_TEAM_WORLD, strided(0, 1, nvshmem_n_pes()));
    step("NVSHMEMX_TEAM_NODE");
    check_team(NVSHMEMX_TEAM_NODE, strided(0, 1, nvshmem_n_pes()));
    step("NVSHMEMX_TEAM_SAME_MYPE_NODE");
    check_team(NVSHMEMX_TEAM_SAME_MYPE_NODE, strided(nvshmem_my_pe(), 1, 1));
    step("NVSHMEM_TEAM_SHARED");
    check_team(NVSHMEM_TEAM_SHARED, claimed_members(NVSHMEM_TEAM_SHARED));
#if HAS_NEWER_CALLS
    step("NVSHMEM_TEAM_MC_SHARED");
    check_team(NVSHMEM_TEAM_MC_SHARED, claimed_members(NVSHMEM_TEAM_MC_SHARED));
#endif
    step("NVSHMEM_TEAM_INVALID");
    check_team(NVSHMEM_TEAM_INVALID, Members{});
    nvshmem_team_destroy(NVSHMEM_TEAM_INVALID);
}

static nvshmem_team_t split(nvshmem_team_t parent, int first, int stride, int size) {
    step("nvshmem_team_split_strided of team %d by %d, %d and %d", parent, first, stride, size);
    nvshmem_team_t team = NVSHMEM_TEAM_WORLD;
    const int status = nvshmem_team_split_strided(parent, first, stride, size, nullptr, 0, &team);
    EXPECT_EQ(status == NVSHMEMX_SUCCESS, parent != NVSHMEM_TEAM_INVALID);
    return team;
}

static void check_strided(int first, int stride) {
    const int size = (nvshmem_n_pes() - first + stride - 1) / stride;
    const nvshmem_team_t team = split(NVSHMEM_TEAM_WORLD, first, stride, size);
    check_team(team, strided(first, stride, size));
    // The arguments of a split count in the parent's ranks.
    const int skipped = size > 1;
    const nvshmem_team_t child = split(team, skipped, 1, size - skipped);
    check_team(child, strided(first + (skipped * stride), stride, size - skipped));
    if (child != NVSHMEM_TEAM_INVALID) {
        EXPECT_EQ(nvshmem_team_translate_pe(child, 0, team), skipped);
        EXPECT_EQ(nvshmem_team_translate_pe(team, 0, child), -skipped);
    }
    nvshmem_team_destroy(child);
    nvshmem_team_destroy(team);
}

static void check_refused(int first, int stride, int size) {
    step("nvshmem_team_split_strided by %d, %d and %d", first, stride, size);
    nvshmem_team_t team = NVSHMEM_TEAM_WORLD;
    // NVIDIA's library prints the error, but returns 0.
    EXPECT(nvshmem_team_split_strided(NVSHMEM_TEAM_WORLD, first, stride, size, nullptr, 0, &team) ||
           !is_yonder);
    EXPECT_EQ(team, NVSHMEM_TEAM_INVALID);
}

static int contexts_of(nvshmem_team_t team) {
    nvshmem_team_config_t config = NVSHMEM_TEAM_CONFIG_INITIALIZER;
    nvshmem_team_get_config(team, &config);
    return config.num_contexts;
}

// The world is laid out in rows of `range`, of which the last may be short.
static void check_2d(int range) {
    step("nvshmem_team_split_2d into rows of %d, and nvshmem_team_get_config", range);
    nvshmem_team_config_t row_config = NVSHMEM_TEAM_CONFIG_INITIALIZER;
    nvshmem_team_config_t column_config = NVSHMEM_TEAM_CONFIG_INITIALIZER;
    row_config.num_contexts = 1;
    column_config.num_contexts = 2;
    constexpr long mask = NVSHMEM_TEAM_CONFIG_MASK_NUM_CONTEXTS;
    nvshmem_team_t row = NVSHMEM_TEAM_INVALID, column = NVSHMEM_TEAM_INVALID;
    EXPECT_EQ(nvshmem_team_split_2d(NVSHMEM_TEAM_WORLD, range, &row_config, mask, &row,
                                    &column_config, mask, &column),
              NVSHMEMX_SUCCESS);
    const int pes = nvshmem_n_pes();
    const int x = nvshmem_my_pe() % range;
    const int row_start = nvshmem_my_pe() - x;
    check_team(row, strided(row_start, 1, pes - row_start < range ? pes - row_start : range));
    check_team(column, strided(x, range, (pes - x + range - 1) / range));
    EXPECT_EQ(contexts_of(row), 1);
    EXPECT_EQ(contexts_of(column), 2);
    nvshmem_team_destroy(row);
    nvshmem_team_destroy(column);

    EXPECT(
        nvshmem_team_split_2d(NVSHMEM_TEAM_INVALID, range, nullptr, 0, &row, nullptr, 0, &column));
    EXPECT(row == NVSHMEM_TEAM_INVALID && column == NVSHMEM_TEAM_INVALID);
}

// Only the members take part, in any order that they choose.
static void check_from_id(const Members &members) {
    step("nvshmemx_team_init of %d PEs", members.size);
    nvshmemx_team_uniqueid_t *const ids = symmetric<nvshmemx_team_uniqueid_t>(2);
    nvshmem_team_config_t config = NVSHMEM_TEAM_CONFIG_INITIALIZER;
    EXPECT_EQ(nvshmemx_team_get_uniqueid(&config.uniqueid), NVSHMEMX_SUCCESS);
    store(ids, config.uniqueid);
    nvshmem_broadcastmem(NVSHMEM_TEAM_WORLD, ids + 1, ids, sizeof *ids, 0);
    config.uniqueid = load(ids + 1);
    nvshmem_free(ids);
    nvshmem_team_t team = NVSHMEM_TEAM_INVALID;
    const int rank = members.rank_of(nvshmem_my_pe());
    if (rank >= 0)
        EXPECT_EQ(nvshmemx_team_init(&team, &config, NVSHMEM_TEAM_CONFIG_MASK_UNIQUEID,
                                     members.size, rank),
                  NVSHMEMX_SUCCESS);
    check_team(team, members);
    nvshmem_team_destroy(team);
}

static void check_needs_an_id() {
    step("nvshmemx_team_init with no id");
    nvshmem_team_config_t config = NVSHMEM_TEAM_CONFIG_INITIALIZER;
    nvshmem_team_t team = NVSHMEM_TEAM_WORLD;
    EXPECT_EQ(nvshmemx_team_init(&team, &config, NVSHMEM_TEAM_CONFIG_MASK_UNIQUEID, 1, 0),
              NVSHMEMX_ERROR_INVALID_VALUE);
    EXPECT_EQ(team, NVSHMEM_TEAM_INVALID);
}

int main() {
    start();
    const int pes = nvshmem_n_pes();
    cells = symmetric<int>(1 + most_pes);
    store(cells, nvshmem_my_pe());
    check_predefined();
    check_strided(0, 1);
    check_strided((pes + 1) % 2, 2);
    check_strided(pes - 1, 1);
    check_refused(0, 1, 0);
    check_refused(-1, 1, 1);
    check_refused(0, 1, pes + 1);
    check_refused(0, pes, 2);
    for (const int range : {1, 2, pes + 1})
        check_2d(range);
    if (pes > 1)
        check_from_id(strided(pes - 1, -1, pes));
    if (pes > 2)
        check_from_id(strided(0, pes - 1, 2));
    check_needs_an_id();
    return pass();
}
