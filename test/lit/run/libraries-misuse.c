// It loads the libraries that are built for libraries.c.
// RUN: %launch -n 3 %program missing 2> %t | grep -x 'all 3 PEs passed'
// RUN: FileCheck %s --check-prefix MISSING --implicit-check-not=yonder: < %t
// RUN: %launch -n 3 --island 1 %program size 2> %t | grep -x 'all 3 PEs passed'
// RUN: FileCheck %s --check-prefix SIZE --implicit-check-not=yonder: < %t
// MISSING: yonder: PE 0: PEs 0 and 2 have different __symmetric variables: 'counter' of {{.*}}/plugin.c is missing on PE 0.
// SIZE: yonder: PE 0: PEs 0 and 2 have different __symmetric variables: 'counter' of {{.*}}twin-plugin.c has 2 bytes on PE 0, but 4 on PE 2.

// RUN: %exits-with 1 %launch -n 3 --island 1 %program early | FileCheck %s --check-prefix EARLY
// RUN: %exits-with 1 %launch -n 3 %program early | FileCheck %s --check-prefix EARLY
// RUN: %exits-with 1 %launch -n 3 %program escape | FileCheck %s --check-prefix EARLY
// EARLY: yonder: PE 0: {{.*}}plugin.c:{{[0-9]+}}: the memory at {{.*}} is not symmetric: {{.*}} yonder_attach_libraries

// RUN: %exits-with 1 %launch -n 3 %program alone | FileCheck %s --check-prefix ALONE
// ALONE: some PEs allocate host memory here and others call yonder_attach_libraries

// RUN: %launch -n 1 %program finished 2>&1 | FileCheck %s --check-prefix FINISHED
// FINISHED: yonder_attach_libraries was called, but no job is running
#include "Inputs/load.h"

#pragma yonder diagnostic ignored "-Wyonder-divergent"

/* After a failure the PEs can still come to agree. */
static int disagree(const char *program, const char *name) {
    void *const library = name ? load(program, name) : NULL;
    EXPECT(yonder_attach_libraries() == YONDER_INVALID);
    if (library)
        dlclose(library);
    void *const plugin = load(program, "plugin.c.so");
    EXPECT(yonder_attach_libraries() == YONDER_OK);
    call(plugin, "visit", 0);
    return pass();
}

int main(int argc, char **argv) {
    const char *const mistake = argv[argc - 1];
    const int is_last = yonder_pe() == 2;
    if (!strcmp(mistake, "missing"))
        return disagree(argv[0], is_last ? "plugin.c.so" : NULL);
    if (!strcmp(mistake, "size"))
        return disagree(argv[0], is_last ? "plugin.c.so" : "twin-plugin.c.so");
    if (!strcmp(mistake, "finished"))
        return yonder_finalize() || yonder_attach_libraries() != YONDER_INVALID;
    if (!strcmp(mistake, "early") && yonder_pe() == 0)
        call(load(argv[0], "plugin.c.so"), "store_to", 1);
    if (!strcmp(mistake, "escape") && yonder_pe() == 0)
        call(load(argv[0], "plugin.c.so"), "point_to", 1);
    if (is_last && !strcmp(mistake, "alone"))
        yonder_alloc(1);
    return (int)yonder_attach_libraries();
}
