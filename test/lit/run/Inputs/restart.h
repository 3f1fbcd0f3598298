/* Many jobs in one process, started in turn by the launcher and by a unique id, with a check that
 * they leave nothing behind. Run it with %no-libc-caches. */
#ifndef TEST_RESTART_H
#define TEST_RESTART_H

#include "expect.h"

#include <dirent.h>
#include <malloc.h>
#include <stdbool.h>
#include <unistd.h>

#define WARM_UP_ROUNDS 4

struct holdings {
    long descriptors;
    long threads;
    long mappings;
    long heap_bytes;
};

static inline long count_entries(const char *path) {
    long count = 0;
    DIR *const folder = opendir(path);
    EXPECT(folder);
    while (readdir(folder))
        count++;
    closedir(folder);
    return count;
}

static inline long count_lines(const char *path) {
    long count = 0;
    FILE *const file = fopen(path, "r");
    EXPECT(file);
    for (int letter; (letter = getc(file)) != EOF;)
        count += letter == '\n';
    fclose(file);
    return count;
}

static inline struct holdings take_stock(void) {
    usleep(100000); /* a thread is still listed for a moment after it has been joined */
    const struct mallinfo2 heap = mallinfo2();
    const struct holdings holdings = {
        count_entries("/proc/self/fd"), count_entries("/proc/self/task"),
        count_lines("/proc/self/maps"), (long)(heap.uordblks + heap.hblkhd)};
    return holdings;
}

static inline void expect_growth(const char *what, long before, long after, long allowed) {
    if (after - before <= allowed)
        return;
    fprintf(stderr, "failed: %s grew from %ld to %ld\n", what, before, after);
    yonder_abort(1);
}

/* A job by the launcher hands out the id for the next, in which the ranks are reversed. */
static inline void run_two_rounds(void (*work)(void)) {
    EXPECT(yonder_init(NULL) == YONDER_OK);
    const int pe = yonder_pe();
    const int n_pes = yonder_n_pes();
    yonder_unique_id id = {{0}};
    EXPECT(pe != 0 || yonder_get_unique_id(&id) == YONDER_OK);
    yonder_allreduce(YONDER_WORLD, id.bytes, id.bytes, sizeof id, YONDER_OR);
    work();
    EXPECT(yonder_finalize() == YONDER_OK);

    EXPECT(yonder_init_unique_id(&id, n_pes - 1 - pe, n_pes) == YONDER_OK);
    EXPECT_EQ(yonder_pe(), n_pes - 1 - pe);
    work();
    EXPECT(yonder_finalize() == YONDER_OK);
}

static inline void run_rounds(long rounds, void (*work)(void)) {
    for (long round = 0; round < rounds; round += 2)
        run_two_rounds(work);
}

static inline void expect_no_leaks(long rounds, struct holdings slack, void (*work)(void)) {
    setenv("YONDER_INTERFACE", "lo", 1);
    run_rounds(WARM_UP_ROUNDS, work);
    const struct holdings before = take_stock();
    /* AddressSanitizer holds freed memory back, but finds a single lost block for itself. */
    const bool counts_memory = !__has_feature(address_sanitizer);
    run_rounds(counts_memory ? rounds : 4, work);
    const struct holdings after = take_stock();
    expect_growth("descriptors", before.descriptors, after.descriptors, slack.descriptors);
    expect_growth("threads", before.threads, after.threads, slack.threads);
    if (!counts_memory)
        return;
    expect_growth("mappings", before.mappings, after.mappings, slack.mappings);
    expect_growth("bytes from malloc", before.heap_bytes, after.heap_bytes, slack.heap_bytes);
}

#endif
