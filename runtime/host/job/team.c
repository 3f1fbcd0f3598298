#include "host/job/team.h"

#include "common/exchange.h"
#include "host/gpu/gpu.h"
#include "host/job/job.h"

#include <string.h>

/* Of one half of the stage. A cell is never less than a line, however many members there are. */
#define PREDEFINED_CELL_BYTES ((size_t)128 << 10)
#define PREDEFINED_STAGE_BYTES ((size_t)2 << 20)
#define SPLIT_STAGE_BYTES ((size_t)64 << 10)

#define PROGRESS_BYTES round_up(sizeof(struct team_progress), TEAM_LINE_BYTES)

/* The progress, the stage and the inbox follow. */
struct description {
    struct team team;
    struct bridge bridge;
    struct member tables[]; /* the members, and then the islanders */
};

static uint32_t cell_bytes(size_t stage_bytes, int members) {
    return (uint32_t)max_size(stage_bytes / (size_t)members / TEAM_LINE_BYTES * TEAM_LINE_BYTES,
                              TEAM_LINE_BYTES);
}

/* The cells must be the same in both memories, since the host plans an exchange on a stream by its
 * own, and another member may plan the same one in a kernel. */
struct team_shape team_shape_predefined(yonder_memory memory) {
    const struct islands *const islands = &job.islands[memory];
    const int n_pes = job.placement.n_pes;
    const size_t least_bytes = n_pes == 2 ? EXCHANGE_SMALL_PAIR_BYTES : EXCHANGE_SMALL_NEAR_BYTES;
    const size_t half_bytes = min_size(max_size(PREDEFINED_CELL_BYTES * (size_t)n_pes, least_bytes),
                                       PREDEFINED_STAGE_BYTES);
    return (struct team_shape){n_pes, islands_inbox_rows(islands->count, islands->largest),
                               TEAM_MOST_PACKETS, cell_bytes(half_bytes, n_pes)};
}

/* A GPU island is part of a host island. */
struct team_shape team_shape_split(struct roster roster) {
    struct member *const islanders = allocate_zeroed((size_t)roster.size, sizeof *islanders);
    const int largest =
        roster_plan(roster, &job.islands[YONDER_MEMORY_HOST], islanders).largest_island;
    free(islanders);
    return (struct team_shape){roster.size, islands_inbox_rows(roster.size, largest),
                               TEAM_FEWEST_PACKETS, cell_bytes(SPLIT_STAGE_BYTES, roster.size)};
}

static size_t description_bytes(struct team_shape shape) {
    return round_up(sizeof(struct description) +
                        (2 * (size_t)shape.most_members * sizeof(struct member)),
                    TEAM_LINE_BYTES);
}

static size_t stage_bytes(struct team_shape shape) {
    return 2 * (size_t)shape.most_members * shape.cell_bytes;
}

size_t team_scratch_bytes(struct team_shape shape) {
    return description_bytes(shape) + PROGRESS_BYTES + stage_bytes(shape) +
           (2 * (size_t)shape.rows * shape.packets * sizeof(uint64_t));
}

struct team team_create(yonder_memory memory, void *scratch, struct team_shape shape,
                        struct roster roster, yonder_team handle) {
    struct description *const placed = scratch;
    struct description *const image = allocate_zeroed(description_bytes(shape), 1);
    struct member *const islanders = image->tables + roster.size;
    const struct roster_plan plan = roster_plan(roster, &job.islands[memory], islanders);
    char *const progress = (char *)scratch + description_bytes(shape);
    const struct team team = {.inbox = (uint64_t *)(progress + PROGRESS_BYTES + stage_bytes(shape)),
                              .stage = progress + PROGRESS_BYTES,
                              .progress = (struct team_progress *)progress,
                              .bridge = plan.island_count > 1 ? &placed->bridge : NULL,
                              .members = placed->tables,
                              .islanders = placed->tables + roster.size,
                              .first_pe = islanders[0].pe,
                              .island_size = plan.island_size,
                              .island_rank = plan.island_rank,
                              .size = roster.size,
                              .rank = roster.rank,
                              .rows = shape.rows,
                              .packets = shape.packets,
                              .cell_bytes = shape.cell_bytes,
                              .handle = handle};
    image->team = team;
    image->bridge = plan.bridge;
    memcpy(image->tables, roster.members, (size_t)roster.size * sizeof *roster.members);
    if (memory == YONDER_MEMORY_DEVICE)
        gpu_copy(placed, image, description_bytes(shape), GPU_BESIDE_KERNELS, NULL);
    else
        memcpy(placed, image, description_bytes(shape));
    free(image);
    return team;
}

void team_visit_partners(yonder_memory memory, void (*visit)(int pe)) {
    const struct islands *const islands = &job.islands[memory];
    if (!islands->count || job.placement.pe != islands_first(islands))
        return;
    const struct bridge bridge = islands_bridge(islands, job.placement.pe);
    for (uint32_t i = 0; i < bridge.step_count; i++)
        visit(bridge.steps[i].partner.pe);
}
