#include "host/gpu/kernels.h"

#include "host/gpu/gpu.h"
#include "host/gpu/queue.h"

__asm__(".pushsection .rodata\n"
        ".balign 16\n"
        "kernels_image: .incbin \"" KERNELS_FATBIN "\"\n"
        ".popsection");
extern const char kernels_image[] __attribute__((visibility("hidden")));

static const struct {
    const char *name;
    bool is_early; /* it starts with kernel_await_turn */
} kernels[KERNEL_COUNT] = {
    [KERNEL_TRANSFER] = {"yonder_transfer_kernel", false},
    [KERNEL_STORE] = {"yonder_store_kernel", true},
    [KERNEL_BOX] = {"yonder_box_kernel", false},
    [KERNEL_PUT_SIGNAL] = {"yonder_put_signal_kernel", true},
    [KERNEL_WAIT] = {"yonder_wait_kernel", true},
    [KERNEL_FENCE] = {"yonder_fence_kernel", true},
    [KERNEL_QUIET] = {"yonder_quiet_kernel", true},
    [KERNEL_SYNC] = {"yonder_sync_kernel", true},
    [KERNEL_BARRIER] = {"yonder_barrier_kernel", true},
    [KERNEL_ALLREDUCE] = {"yonder_allreduce_kernel", true},
    [KERNEL_EXCHANGE] = {"yonder_exchange_kernel", true},
    [KERNEL_STEP] = {"yonder_step_kernel", true},
    [KERNEL_DIRECT] = {"yonder_direct_kernel", true},
    [KERNEL_BEGIN] = {"yonder_begin_kernel", true},
    [KERNEL_MOVE] = {"yonder_move_kernel", true},
    [KERNEL_PULL] = {"yonder_pull_kernel", false},
    [KERNEL_CHECK] = {"yonder_check_kernel", false},
    [KERNEL_STATS] = {"yonder_stats_kernel", false},
    [KERNEL_SERVICE] = {"yonder_service_kernel", false},
};

static CUmodule module;
static CUfunction functions[KERNEL_COUNT];
/* Whether the code that the driver chose has kernel_await_turn. */
static bool can_launch_early;

yonder_status kernels_load(void **device_module) {
    GPU_SCOPE;
    CUdeviceptr address = 0;
    CUresult result = driver.cuModuleLoadData(&module, kernels_image);
    /* Looking a kernel up loads it. Later, that could wait for a kernel that is itself waiting. */
    for (int kernel = 0; kernel < KERNEL_COUNT && !result; kernel++)
        result = driver.cuModuleGetFunction(&functions[kernel], module, kernels[kernel].name);
    if (!result)
        result = driver.cuModuleGetGlobal(&address, NULL, module, "__yonder_module");
    int arch = 0;
    can_launch_early =
        !result && !driver.cuFuncGetAttribute(&arch, CU_FUNC_ATTRIBUTE_PTX_VERSION, functions[0]) &&
        arch >= 90;
    *device_module = (void *)address;
    return driver_check(result, "load the runtime's kernels, which need a GPU of sm_80 or later");
}

void kernels_unload(void) {
    if (module && gpu_is_intact()) {
        GPU_SCOPE;
        driver.cuModuleUnload(module);
    }
    module = NULL;
}

void kernel_launch(enum kernel kernel, struct kernel_size size, yonder_stream stream,
                   void **arguments, yonder_site site) {
    GPU_SCOPE;
    CUlaunchAttribute early = {.id = CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION,
                               .value.programmaticStreamSerializationAllowed = 1};
    /* A graph would get a special edge, which not every call that takes a graph accepts. */
    const bool is_early =
        can_launch_early && kernels[kernel].is_early && !queue_is_captured(stream);
    const CUlaunchConfig launch = {size.blocks, 1, 1,      size.threads, 1,
                                   1,           0, stream, &early,       is_early};
    driver_require(driver.cuLaunchKernelEx(&launch, functions[kernel], arguments, NULL),
                   "launch a kernel on the stream", site);
}
