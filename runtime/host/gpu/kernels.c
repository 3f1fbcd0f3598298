#include "host/gpu/kernels.h"

#include "host/base/array.h"
#include "host/gpu/gpu.h"
#include "host/gpu/queue.h"

__asm__(".pushsection .rodata\n"
        ".balign 16\n"
        "kernels_image: .incbin \"" KERNELS_FATBIN "\"\n"
        ".popsection");
extern const char kernels_image[] __attribute__((visibility("hidden")));

static const struct {
    const char *name;
    bool is_early; /* it calls kernel_await_turn */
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
    [KERNEL_SHORT_COPY] = {"yonder_short_copy_kernel", true},
    [KERNEL_SHORT_REDUCE] = {"yonder_short_reduce_kernel", true},
    [KERNEL_STEP] = {"yonder_step_kernel", true},
    [KERNEL_DIRECT] = {"yonder_direct_kernel", true},
    [KERNEL_BEGIN] = {"yonder_begin_kernel", true},
    [KERNEL_MOVE] = {"yonder_move_kernel", true},
    [KERNEL_PULL] = {"yonder_pull_kernel", false},
    [KERNEL_CHECK] = {"yonder_check_kernel", false},
    [KERNEL_STATS] = {"yonder_stats_kernel", false},
    [KERNEL_SERVICE] = {"yonder_service_kernel", false},
};

/* A module serves every job in its context, and ends with that. Driver 580.178 keeps the memory of
 * the kernels of one that is unloaded, which would be most of a MiB for each job. */
struct loaded {
    unsigned long long context_id;
    CUmodule module;
};
static ARRAY(struct loaded) loaded;

static CUdeviceptr state_address;
static size_t state_bytes;
static CUfunction functions[KERNEL_COUNT];
/* Whether the code that the driver chose has kernel_await_turn. */
static bool can_launch_early;

static CUresult find_or_load(CUmodule *module) {
    for (size_t i = 0; i < loaded.count; i++)
        if (loaded.items[i].context_id == gpu_context_id()) {
            *module = loaded.items[i].module;
            return CUDA_SUCCESS;
        }
    const CUresult result = driver.cuModuleLoadData(module, kernels_image);
    if (!result)
        array_append(&loaded, (struct loaded){gpu_context_id(), *module});
    return result;
}

yonder_status kernels_open(void **device_module) {
    GPU_SCOPE;
    CUmodule module = NULL;
    CUresult result = find_or_load(&module);
    /* Looking a kernel up loads it. Later, that could wait for a kernel that is itself waiting. */
    for (int kernel = 0; kernel < KERNEL_COUNT && !result; kernel++)
        result = driver.cuModuleGetFunction(&functions[kernel], module, kernels[kernel].name);
    if (!result)
        result = driver.cuModuleGetGlobal(&state_address, &state_bytes, module, "__yonder_module");
    int arch = 0;
    can_launch_early =
        !result && !driver.cuFuncGetAttribute(&arch, CU_FUNC_ATTRIBUTE_PTX_VERSION, functions[0]) &&
        arch >= 90;
    *device_module = (void *)state_address;
    return driver_check(result, "load the runtime's kernels, which need a GPU of sm_80 or later");
}

/* It may fail only in a context that can run no more kernels. */
void kernels_close(void) {
    if (state_address && gpu_is_intact()) {
        GPU_SCOPE;
        driver.cuMemsetD8Async(state_address, 0, state_bytes, gpu_own_stream(NULL));
        driver.cuStreamSynchronize(gpu_own_stream(NULL));
    }
    state_address = 0;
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
