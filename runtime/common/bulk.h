/* How collectives move their data. Each side has its own, since host code must also handle GPU
 * memory. Threads call together, and are not synchronised. */
#ifndef COMMON_BULK_H
#define COMMON_BULK_H

#include "common/round.h"

/* Some threads of a group, which copy together. Only a whole group can reach the network. */
struct crew {
    yonder_group group;
    uint32_t rank, size;
    bool stays_near; /* a kernel's crew that is known to put only to mapped PEs */
};

INLINE struct crew crew_of_all(yonder_group group) {
    return (struct crew){group, group_rank(group), group_size(group), false};
}

/* A number that is the same on all PEs for the same symmetric memory, or 0 for other memory. */
uint64_t bulk_identity(const void *address, size_t bytes);

void bulk_copy(void *dst, const void *src, size_t bytes, struct crew crew, yonder_site site);

/* `address` is in the caller's own heap. `src` is in use until the next quiet. */
void bulk_put(void *address, const void *src, size_t bytes, int pe, struct crew crew,
              yonder_site site);

bool bulk_can_pull(const struct team *team, const void *dst, const void *src, size_t bytes);
/* As rows_pull. */
void bulk_pull(const struct team *team, struct reduction part, bool to_all, yonder_group group,
               yonder_site site);

#endif
