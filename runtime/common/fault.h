/* Failures that host and device code can both meet. They travel as numbers, and the host puts them
 * into words. */
#ifndef COMMON_FAULT_H
#define COMMON_FAULT_H

#include <stdint.h>

/* The meaning of a fault's two values follows each name. */
enum fault_kind {
    FAULT_NONE,
    FAULT_ABORT,           /* status */
    FAULT_NOT_RUNNING,     /* */
    FAULT_BAD_PE,          /* PE */
    FAULT_UNMAPPED_PE,     /* PE */
    FAULT_NOT_SYMMETRIC,   /* address */
    FAULT_NOT_SHARED,      /* address */
    FAULT_MISALIGNED,      /* address, bytes */
    FAULT_BAD_SIGNAL,      /* operation */
    FAULT_BAD_COMPARISON,  /* type, comparison */
    FAULT_BAD_TEAM,        /* team */
    FAULT_NULL_BUFFER,     /* */
    FAULT_BAD_ROOT,        /* root, size of the team */
    FAULT_BAD_CART_RANK,   /* rank, size of the grid */
    FAULT_BAD_RANK,        /* rank, size of the team */
    FAULT_BAD_GROUP,       /* group */
    FAULT_NOT_COOPERATIVE, /* */
    FAULT_BAD_COUNT,       /* count */
    FAULT_COUNTS_DIFFER,   /* PE, the bytes it sends */
    FAULT_LIST_ON_GPU,     /* address */
    FAULT_BAD_PITCH,       /* pitch, what it must be at least */
    FAULT_BAD_CART,        /* parts, product of the given extents or -1 */
    FAULT_BAD_AXIS,        /* axis */
    FAULT_BAD_REDUCTION,   /* type, operation */
    FAULT_BAD_SPLIT,       /* part, parts */
    FAULT_NEGATIVE_TOTAL,  /* total */
    FAULT_BAD_ITEM,        /* item, total */
    FAULT_DEPARTED,        /* PE, wait_reason */
    FAULT_TIMEOUT,         /* PE or -1, wait_reason */
    FAULT_NEEDS_NVSHMEM,   /* */
    FAULT_CHECK,           /* whatever runtime/check makes of them */
};

enum wait_reason {
    WAIT_BARRIER,
    WAIT_ALLREDUCE,
    WAIT_REDUCE_SCATTER,
    WAIT_BROADCAST,
    WAIT_ALLGATHER,
    WAIT_ALLTOALL,
    WAIT_ALLTOALLV,
    WAIT_SPLIT,
    WAIT_SYNC_WITH,
    WAIT_GRID,
    WAIT_ALLOC,
    WAIT_TRIM,
    WAIT_REGISTER,
    WAIT_ATTACH,
    WAIT_GPU_WORK,
    WAIT_SCRATCH,
    WAIT_START,
    WAIT_FINALIZE,
    WAIT_WORD,
    WAIT_TEST,
    WAIT_QUIET,
    WAIT_ANSWER,
    WAIT_ROOM,
    WAIT_REASONS,
};

/* A site with this bit is a host address: the kernels behind stream calls pass theirs along. */
#define FAULT_HOST_SITE ((uintptr_t)1 << 63)

/* The host cannot read GPU memory while a kernel is stuck, so a site travels with its text. */
struct site_copy {
    uintptr_t site;
    char text[256];
};

/* Of a long path it keeps the end. */
static inline __attribute__((always_inline)) void site_copy_make(struct site_copy *copy,
                                                                 const char *site) {
    copy->site = (uintptr_t)site;
    if (!site || ((uintptr_t)site & FAULT_HOST_SITE))
        return;
    uint32_t bytes = 1;
#pragma nounroll
    for (const char *at = site; *at; at++)
        bytes < sizeof copy->text ? (void)bytes++ : (void)site++;
#pragma nounroll
    while (bytes--)
        copy->text[bytes] = site[bytes];
}

/* For host code. */
static inline const char *site_copy_read(const struct site_copy *copy) {
    if (copy->site & FAULT_HOST_SITE)
        return (const char *)(copy->site & ~FAULT_HOST_SITE);
    return copy->site ? copy->text : 0;
}

/* A kernel's report. `kind` is written last, with release. */
struct fault_record {
    uint64_t kind;
    int64_t values[2];
    struct site_copy where;
};

#endif
