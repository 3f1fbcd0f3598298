#include "unit.h"

#include "../clang.h"
#include "host.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

bool unit_is_cuda(const struct unit *unit) { return !strcmp(unit->source->language, "cuda"); }
bool nvcc_is_for_debugger(const struct nvcc *nvcc) {
    return nvcc_value(nvcc, "-G") && !nvcc_value(nvcc, "-dopt");
}
static bool has_lines(const struct nvcc *nvcc) {
    return !nvcc_is_for_debugger(nvcc) && (nvcc_value(nvcc, "-lineinfo") || nvcc_value(nvcc, "-G"));
}

bool nvcc_limits_registers(const struct nvcc *nvcc) {
    for (size_t i = 0; i < nvcc->ptxas.count; i++)
        if (strstr(nvcc->ptxas.items[i], "-maxrregcount"))
            return true;
    return false;
}

static uint64_t hash(uint64_t so_far, const char *word) {
    do
        so_far = (so_far ^ (unsigned char)*word) * 0x100000001b3;
    while (*word++);
    return so_far;
}

uint64_t unit_identity(const struct unit *unit) {
    char *const folder = getcwd(NULL, 0);
    uint64_t identity = hash(hash(0xcbf29ce484222325, folder ? folder : ""), unit->source->path);
    free(folder);
    for (size_t i = 0; i < unit->nvcc->both_sides.count; i++)
        identity = hash(identity, unit->nvcc->both_sides.items[i]);
    return hash(identity, unit->object);
}

/* CUB puts the list in its kernels' names, so every compilation must see all of it. */
static const char *architecture_list(const targets *all) {
    const char *list = "";
    for (size_t i = 0, last = 0; i < all->count; i++) {
        const size_t number = (size_t)architecture_number(all->items[i].architecture);
        if (number != last)
            list = text("%s%s%zu0", list, last ? "," : "", number);
        last = number;
    }
    return list;
}

static void add_architecture(words *command, const char *architecture, bool is_device) {
    const int number = architecture_number(architecture);
    /* Clang knows no families, but their own instructions come from inline assembly. */
    add(command, text("--offload-arch=sm_%.*s", (int)strcspn(architecture, "f"), architecture));
    if (is_device && strpbrk(architecture, "af"))
        add(command, text("-D__CUDA_ARCH_FAMILY_SPECIFIC__=%d0", number));
    if (is_device && strchr(architecture, 'a'))
        add(command, text("-D__CUDA_ARCH_SPECIFIC__=%d0", number));
    if (number == 88 || number == 110)
        add(command, "--cuda-feature=+ptx90");
}

static void add_cuda_options(words *command, const struct unit *unit, const struct target *target) {
    const struct nvcc *const nvcc = unit->nvcc;
    add(command, "--no-offload-new-driver", text("-cuid=%" PRIx64, unit_identity(unit)),
        "-U__CUDA_ARCH_LIST__", text("-D__CUDA_ARCH_LIST__=%s", architecture_list(unit->targets)));
    add_architecture(command, (target ? target : unit->targets->items)->architecture,
                     target != NULL);
    if (nvcc->request.relocatable_device_code)
        add(command, "-fgpu-rdc", "-D__CUDACC_RDC__");
    if (nvcc_value(nvcc, "-G"))
        add(command, "-D__CUDACC_DEBUG__");
    if (nvcc_is(nvcc, "-default-stream", "per-thread"))
        add(command, "-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1", "-Xclang",
            "-fgpu-default-stream=per-thread");
}

static void add_arithmetic(words *command, const struct nvcc *nvcc) {
    const bool is_fast = nvcc_value(nvcc, "-use_fast_math");
    if (is_fast)
        add(command, "-fgpu-approx-transcendentals");
    if (nvcc_value(nvcc, "-ftz") ? nvcc_is(nvcc, "-ftz", "true") : is_fast)
        add(command, "-fgpu-flush-denormals-to-zero");
    if (nvcc_value(nvcc, "-prec-div") ? nvcc_is(nvcc, "-prec-div", "false") : is_fast)
        add(command, "-mllvm", is_fast ? "-nvptx-prec-divf32=0" : "-nvptx-prec-divf32=1");
    if (nvcc_value(nvcc, "-prec-sqrt") ? nvcc_is(nvcc, "-prec-sqrt", "false") : is_fast)
        add(command, "-mllvm", "-nvptx-prec-sqrtf32=0");
    else
        add_plugin_option(command, PRECISE_SQUARE_ROOT);
    if (nvcc_is(nvcc, "-fmad", "false"))
        add(command, "-ffp-contract=off");
}

static void add_device_options(words *command, const struct nvcc *nvcc) {
    if (nvcc_is_for_debugger(nvcc))
        add(command, "-O0", "-g", "--cuda-noopt-device-debug");
    else
        add(command, "-O3");
    if (has_lines(nvcc) && !nvcc->request.emit && !nvcc->request.explain)
        add(command, "-gline-directives-only");
    add_arithmetic(command, nvcc);
    if (nvcc->request.relocatable_device_code)
        add_plugin_option(command, "-yonder-relocatable");
    if (nvcc_limits_registers(nvcc))
        add_plugin_option(command, "-yonder-limit-registers=none");
    else if (nvcc->request.relocatable_device_code)
        add_plugin_option(command, "-yonder-limit-registers=self-contained");
}

words unit_command(const struct unit *unit, const struct target *target) {
    const struct nvcc *const nvcc = unit->nvcc;
    const bool is_c = !strcmp(unit->source->language, "c");
    struct request request = nvcc->request;
    request.has_cuda = unit_is_cuda(unit);
    words command = clang_command(false);
    add(&command, "-Qunused-arguments");
    clang_add_compile_options(&command, &request, unit->places);
    if (unit_is_cuda(unit))
        add_cuda_options(&command, unit, target);
    else if (unit->places->cuda)
        add(&command, "-isystem", text("%s/include/cccl", unit->places->cuda));
    host_add_compile_options(&command, nvcc, target != NULL);
    if (target)
        add_device_options(&command, nvcc);
    words options = nvcc_values(nvcc, "-std");
    for (size_t i = options.count; i-- > 0;) {
        if (is_c == (strstr(options.items[i], "++") != NULL))
            array_remove(&options, i);
        else
            options.items[i] = text("-std=%s", options.items[i]);
    }
    add_all(&options, &nvcc->both_sides);
    clang_add_user_options(&command, &options, !is_c, unit->places);
    array_clear(&options);
    add(&command, text("-x%s", unit->source->language), unit->source->path);
    return command;
}

void unit_add_dependency_options(words *command, const struct unit *unit) {
    const words *const given = &unit->nvcc->dependencies;
    bool has_target = false;
    bool has_file = unit->nvcc->phase == PHASE_DEPENDENCIES;
    for (size_t i = 0; i < given->count; i++) {
        has_target |= starts_with_any(given->items[i], "-MT|-MQ");
        has_file |= starts_with(given->items[i], "-MF");
    }
    add_all(command, given);
    if (given->count && !has_target)
        add(command, "-MQ", unit->object);
    if (given->count && !has_file)
        add(command, "-MF",
            text("%.*s.d", (int)(strlen(unit->object) - strlen(extension_of(unit->object))),
                 unit->object));
}

words nvcc_assembler_options(const struct nvcc *nvcc) {
    words options = {0};
    if (nvcc->request.relocatable_device_code)
        add(&options, "--compile-only");
    if (nvcc_is_for_debugger(nvcc))
        add(&options, "-g", "--dont-merge-basicblocks", "--return-at-end");
    if (has_lines(nvcc))
        add(&options, "--generate-line-info");
    if (nvcc_is(nvcc, "-fmad", "false"))
        add(&options, "--fmad=false");
    if (nvcc_value(nvcc, "-w"))
        add(&options, "--disable-warnings");
    add_all(&options, &nvcc->ptxas);
    return options;
}
