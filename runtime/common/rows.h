/* Combines long rows, one from each member, element by element. */
#ifndef COMMON_ROWS_H
#define COMMON_ROWS_H

#include "common/round.h"

/* Row r is at base + r * stride_bytes, or, given `members`, that PE's number of strides on. */
struct rows {
    const char *base;
    int64_t stride_bytes;
    const struct member *members;
    int32_t count;
};

INLINE struct rows rows_of_one(const void *address) { return (struct rows){address, .count = 1}; }

/* Every member's copy of a symmetric address. All are mapped. */
INLINE struct rows rows_of_team(const struct team *team, const void *address) {
    return (struct rows){window_peer(window_get(), address, 0), (int64_t)window_get().stride_bytes,
                         team->handle == YONDER_WORLD ? NULL : team->members, team->size};
}

/* Combines the sources in rank order, and stores the totals in each destination, which may be one
 * of them. The group is not synchronised. */
void rows_combine(const struct rows *destinations, const struct rows *sources, size_t bytes,
                  yonder_type type, yonder_op op, yonder_group group);

/* Where a pull's totals go. */
INLINE struct rows rows_of_totals(const struct team *team, const void *dst, bool to_all) {
    return to_all ? rows_of_team(team, dst) : rows_of_one(dst);
}

/* Combines every member's `part.src` into the caller's `part.dst`, or into every member's. */
INLINE void rows_pull(const struct team *team, struct reduction part, bool to_all,
                      yonder_group group) {
    const struct rows to = rows_of_totals(team, part.dst, to_all);
    const struct rows from = rows_of_team(team, part.src);
    rows_combine(&to, &from, part.count * type_bytes(part.type), part.type, part.op, group);
}

#endif
