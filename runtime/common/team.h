/* Finds a team by its handle, and reaches its members. */
#ifndef COMMON_TEAM_H
#define COMMON_TEAM_H

#include "common/window.h"

/* Who is calling, from where, and why. */
struct caller {
    yonder_group group;
    enum wait_reason reason;
    yonder_site site;
};

INLINE size_t team_arena_offset(yonder_team handle) {
    return (size_t)((uint32_t)handle % (1U << TEAM_STAMP_SHIFT)) * TEAM_UNIT_BYTES;
}

INLINE const struct team *team_find(yonder_team handle, yonder_site site) {
    require_running(site);
    const struct team_directory *const directory = state_get().teams;
    if ((uint32_t)handle < TEAMS_PREDEFINED)
        return directory->predefined[handle];
    const size_t offset_bytes = team_arena_offset(handle);
    if (UNLIKELY(offset_bytes >= load_relaxed(&directory->arena_bytes) ||
                 ((const struct team *)(directory->arena + offset_bytes))->handle != handle))
        fault_raise(FAULT_BAD_TEAM, handle, 0, site);
    return (const struct team *)(directory->arena + offset_bytes);
}

/* For YONDER_WORLD, no table is left once the constants have been folded. */
INLINE struct team team_get(yonder_team handle, yonder_site site) {
    if (handle != YONDER_WORLD)
        return *team_find(handle, site);
    require_running(site);
    struct team world = state_get().world;
    world.handle = YONDER_WORLD;
    world.islanders = NULL;
    world.packets = TEAM_MOST_PACKETS;
    return world;
}

INLINE struct member team_member(const struct team *team, int rank) {
    return team->handle == YONDER_WORLD ? (struct member){rank, 0} : team->members[rank];
}

INLINE struct member team_islander(const struct team *team, uint32_t index) {
    return team->islanders ? team->islanders[index]
                           : (struct member){team->first_pe + (int)index, 0};
}

INLINE bool team_is_mapped(const struct team *team, struct yonder_window window) {
    for (int rank = 0; rank < team->size; rank++)
        if (!window_maps(window, team->members[rank].pe))
            return false;
    return true;
}

/* The address in the caller's own heap that stands for a member's counterpart of `own`. */
INLINE void *member_scratch(struct member member, void *own) {
    return (char *)own + ((int64_t)member.shift_units * TEAM_UNIT_BYTES);
}

/* To a word of the runtime's own, on any PE. */
INLINE void store_anywhere(uint64_t *word, uint64_t value, int pe, yonder_site site) {
    if (window_maps(window_get(), pe))
        store_relaxed(window_peer(window_get(), word, pe), value);
    else
        network_store(word, value, pe, site);
}

/* To a member's counterpart of a word of the team's scratch. */
INLINE void team_store(const struct team *team, struct member member, uint64_t *own, uint64_t value,
                       yonder_site site) {
    if (team->bridge)
        store_anywhere(member_scratch(member, own), value, member.pe, site);
    else
        store_relaxed(window_peer(window_get(), member_scratch(member, own), member.pe), value);
}

/* Enters the group, and completes what its threads have left to the network or an engine. */
INLINE void group_quiet_network(yonder_group group, yonder_site site) {
    settle_puts(SETTLE_ALL);
    group_enter(group, site);
    if (UNLIKELY(window_get().has_network)) {
        if (group_rank(group) == 0)
            network_quiet(site);
        group_sync(group);
    }
}

#endif
