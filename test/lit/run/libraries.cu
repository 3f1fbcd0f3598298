// REQUIRES: gpu
// LIBRARIES: Inputs/plugin.cu Inputs/gpu-plugin.c
// RUN: %launch -n 3 %program | grep -x 'all 3 PEs passed'
// RUN: %launch -n 2 --island 1 %program | grep -x 'all 2 PEs passed'

// RUN: %exits-with 1 %launch -n 1 %program visit | FileCheck %s --check-prefixes LAUNCH,EARLY
// RUN: %exits-with 1 %launch -n 1 %program store | FileCheck %s --check-prefix EARLY
// LAUNCH: plugin.cu: a kernel is launched, but
// EARLY: __symmetric variable 'counter' has no GPU memory yet: after dlopen, call yonder_attach_libraries

// RUN: %launch -n 3 %program reload 2> %t | grep -x 'all 3 PEs passed'
// RUN: FileCheck %s --check-prefix RELOAD --implicit-check-not=yonder: < %t
// RELOAD: yonder: PE 0: {{.*}} 'counter' of {{.*}}gpu-plugin.c has been loaded again on PE 0, but not on PE 1.
#include "Inputs/load.h"

__attribute__((visibility("hidden"))) __symmetric int counter = 90;
inline __symmetric int all_visits = 100; // the library shares this one

static void *reload(const char *program, void *plugin) {
    dlclose(plugin);
    return load(program, "gpu-plugin.c.so");
}

static int reload_unevenly(const char *program) {
    void *plugin = load(program, "gpu-plugin.c.so");
    EXPECT(yonder_attach_libraries() == YONDER_OK);
    call(plugin, "visit", 0);
    if (yonder_pe() == 0)
        plugin = reload(program, plugin);
    EXPECT(yonder_attach_libraries() == YONDER_INVALID);
    if (yonder_pe() != 0)
        plugin = reload(program, plugin);
    EXPECT(yonder_attach_libraries() == YONDER_OK);
    call(plugin, "visit", 0);
    return pass();
}

int main(int argc, char **argv) {
    EXPECT(yonder_init(nullptr) == YONDER_OK);
    if (argc > 1 && !strcmp(argv[1], "reload"))
        return reload_unevenly(argv[0]);
    counter += 1;
    void *plugin = nullptr;
    for (int round = 0; round < 3; round++) {
        if (plugin)
            dlclose(plugin);
        plugin = load(argv[0], "plugin.cu.so");
        if (argc > 1)
            call(plugin, argv[1], 0);
        EXPECT(yonder_attach_libraries() == YONDER_OK);
        call(plugin, "visit", 0);
    }
    // With nothing new, the call changes nothing.
    EXPECT(yonder_attach_libraries() == YONDER_OK);
    call(plugin, "visit", 1);
    EXPECT_EQ(counter, 91);
    EXPECT_EQ(all_visits, 104);

    EXPECT(yonder_finalize() == YONDER_OK && yonder_init(nullptr) == YONDER_OK);
    call(plugin, "visit", 0);
    EXPECT_EQ(counter, 90);
    EXPECT_EQ(all_visits, 101);
    return pass();
}
