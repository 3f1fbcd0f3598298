#include "host/job/device.h"

#include "common/primitives.h"
#include "host/base/report.h"
#include "host/gpu/gpu.h"
#include "host/gpu/kernels.h"
#include "host/gpu/program_kernels.h"
#include "host/gpu/service.h"
#include "host/job/affinity.h"
#include "host/job/allocate.h"
#include "host/job/arena.h"
#include "host/job/binding.h"
#include "host/job/blocks.h"
#include "host/job/control.h"
#include "host/job/epoch.h"
#include "host/job/gpu_islands.h"
#include "host/job/gpu_path.h"
#include "host/job/instruments.h"
#include "host/job/job.h"
#include "host/job/link.h"
#include "host/job/modules.h"
#include "host/job/standby.h"
#include "host/job/team.h"
#include "host/job/teams.h"
#include "host/job/variables.h"
#include "host/job/watcher.h"
#include "host/proxy/proxy.h"

#include <string.h>

/* With a network, a wait must soon turn to serving others. */
#define SPIN_POLLS_ALONE 1024
#define SPIN_POLLS_WITH_NETWORK 16

/* A slot has address space for this many times the GPU's memory: for the arena, and for gaps. */
#define SLOT_GPUS 3

#define CUDA_RUNTIME_INVALID_SYMBOL 13

static bool is_ready;
static struct pinned request_ring;
static struct pe_state gpu_state;
_Static_assert(sizeof gpu_state <= sizeof((struct yonder_device_module *)0)->runtime_state,
               "the state fits the room that modules have for it");

static void write_image(char *device_module, const struct yonder_device_module *image) {
    const size_t from = offsetof(struct yonder_device_module, window);
    const size_t to = offsetof(struct yonder_device_module, runtime_state) + sizeof gpu_state;
    gpu_copy(device_module + from, (const char *)image + from, to - from, GPU_BESIDE_KERNELS, NULL);
}

static void write_state(char *device_module) {
    const struct yonder_window window = job.heaps[YONDER_MEMORY_DEVICE].window;
    struct yonder_device_module image = {.window = state_shown_window(&gpu_state, window)};
    image.window.has_network = gpu_state.requests != NULL;
    memcpy(image.runtime_state, &gpu_state, sizeof gpu_state);
    write_image(device_module, &image);
}

/* So that a kernel after the job finds that there is none, and not its memory gone. */
static void unbind_modules(void) {
    for (size_t m = 0; m < modules_count(); m++) {
        const struct yonder_module *const module = modules_get(m);
        void *device_module = NULL;
        if (!modules_is_bound(module) || !gpu_is_intact())
            continue;
        GPU_SCOPE;
        if (!module->locate_device_module(&device_module))
            write_image(device_module, &(struct yonder_device_module){0});
    }
    modules_forget_bindings();
    standby_renew();
}

yonder_status device_bind_loaded(void *device_module) {
    const struct yonder_module stranger = {.file = "the loaded code"};
    bool is_complete = false;
    write_state(device_module);
    const yonder_status status = binding_write(&stranger, device_module, &is_complete);
    return status || is_complete
               ? status
               : fail(YONDER_INVALID, "the loaded code uses a __symmetric variable that has no GPU "
                                      "memory yet: call yonder_attach_libraries first");
}

/* The files of a library with relocatable device code become known to CUDA together, after the
 * constructors of all but the last. */
static yonder_status bind_module(struct yonder_module *module, bool may_be_early) {
    void *device_module = NULL;
    if (!modules_is_ready_to_bind(module))
        return YONDER_OK;
    GPU_SCOPE;
    const int error = module->locate_device_module(&device_module);
    if (error == CUDA_RUNTIME_INVALID_SYMBOL && may_be_early)
        return YONDER_OK;
    if (error) {
        /* The runtime API numbers its errors as the driver does. */
        driver_check((CUresult)error, "load them");
        return fail(
            YONDER_NO_GPU,
            "the kernels of %s may have been compiled for another GPU (see yonder-cc -arch): %s",
            module->file, failure_message());
    }
    write_state(device_module);
    bool is_complete = false;
    const yonder_status status = binding_write(module, device_module, &is_complete);
    if (!status && is_complete)
        modules_note_bound(module);
    return status;
}

yonder_status device_bind_modules(bool may_be_early) {
    yonder_status status = YONDER_OK;
    for (size_t m = 0; m < modules_count() && !status; m++)
        status = bind_module(modules_get(m), may_be_early);
    return status;
}

static yonder_status open_locally(void **kernels_module) {
    const size_t slots = (size_t)islands_size(&job.islands[YONDER_MEMORY_HOST]);
    gpu_state = (struct pe_state){.timeout_ns = cpu_state.timeout_ns,
                                  .report_after_ns = cpu_state.report_after_ns,
                                  .n_pes = cpu_state.n_pes,
                                  .spin_polls = SPIN_POLLS_ALONE};
    yonder_status status = gpu_open(job.placement.node_rank);
    char bus_id[32];
    /* Ahead of the pinned memory, which is placed near the thread that first touches it. */
    if (!status && driver.cuDeviceGetPCIBusId(bus_id, sizeof bus_id, gpu_device()) == CUDA_SUCCESS)
        affinity_pin(bus_id);
    if (!status)
        status = heap_open(&job.heaps[YONDER_MEMORY_DEVICE], &device_memory,
                           slots * SLOT_GPUS * round_up(gpu_total_bytes(), (size_t)1 << 30));
    if (!status)
        status = kernels_open(kernels_module);
    if (!status)
        status = service_start(&gpu_state.chores);
    return status ? status : watcher_start(&gpu_state.board);
}

/* Collective. */
static yonder_status join_islands(yonder_site site) {
    yonder_status status = control_agree_status(gpu_islands_form(site), WAIT_START, site);
    if (status || job.islands[YONDER_MEMORY_DEVICE].count == 1)
        return status;
    if (!link_is_up())
        status = link_start();
    if (!status)
        status = link_take_in_gpu();
    if (!status)
        status = gpu_pinned_create(&request_ring, sizeof(struct request_ring));
    if (!status) {
        proxy_set_request_ring(request_ring.on_host);
        team_visit_partners(YONDER_MEMORY_DEVICE, proxy_add_partner);
        gpu_state.requests = request_ring.on_gpu;
        gpu_state.spin_polls = SPIN_POLLS_WITH_NETWORK;
    }
    return control_agree_status(status, WAIT_START, site);
}

static yonder_status populate(void *kernels_module) {
    const size_t cursors_bytes = round_up(sizeof(struct ring_cursors), BLOCK_ALIGN_BYTES);
    const size_t bytes = cursors_bytes + teams_scratch_bytes(YONDER_MEMORY_DEVICE);
    char *const scratch = allocate_block(YONDER_MEMORY_DEVICE, bytes, BLOCK_ALIGN_BYTES, NULL);
    if (!scratch)
        return fail(YONDER_NO_MEMORY, "not every PE's GPU has room for the runtime's %zu bytes",
                    bytes);
    gpu_state.mapped_count = job.heaps[YONDER_MEMORY_DEVICE].window.count;
    gpu_state.cursors = (struct ring_cursors *)scratch;
    if (gpu_path_is_direct() && !job.settings.shuffle)
        gpu_state.direct_bytes = job.heaps[YONDER_MEMORY_DEVICE].space_bytes;
    teams_open(YONDER_MEMORY_DEVICE, scratch + cursors_bytes, &gpu_state);
    yonder_status status = instruments_start_gpu(&gpu_state);
    write_state(kernels_module);
    if (!status)
        status = device_bind_modules(false);
    if (!status && job.settings.preload == PRELOAD_ON)
        program_kernels_start();
    return status;
}

/* `opened` tells a missing GPU from a later failure. */
static yonder_status start(bool *opened, yonder_site site) {
    void *kernels_module = NULL;
    const pid_t before = job_begin_starting();
    yonder_status status = control_agree_status(open_locally(&kernels_module), WAIT_START, site);
    *opened = !status;
    if (!status)
        status = join_islands(site);
    if (!status)
        status = arena_open(YONDER_MEMORY_DEVICE, site);
    if (!status)
        status = control_agree_status(populate(kernels_module), WAIT_START, site);
    if (status)
        device_stop();
    job_end_starting(before);
    /* Release: pairs with the acquire in device_is_ready. */
    __atomic_store_n(&is_ready, !status, __ATOMIC_RELEASE);
    return status;
}

bool device_is_expected(void) {
    return variables_first_unplaced() || modules_cuda_file() || gpu_is_in_use();
}

static yonder_status start_if_wanted(const struct yonder_variable *variable) {
    /* With no driver a CUDA file's kernels cannot run, but its host code can. */
    uint64_t wanted =
        gpu_is_in_use() ||
        (!job.defers_gpu && (variable || (modules_cuda_file() && driver_load() == YONDER_OK)));
    bool opened = false;
    control_agree(&wanted, 1, job.defers_gpu ? YONDER_MIN : YONDER_MAX, WAIT_START, NULL);
    const yonder_status status = wanted ? start(&opened, NULL) : YONDER_OK;
    if (status && !opened && variable && *failure_message())
        return fail(status, "__symmetric variable '%s' needs a GPU: %s", variable->name,
                    failure_message());
    return status;
}

yonder_status device_take_in_modules(void) {
    const struct yonder_variable *const variable = variables_first_unplaced();
    yonder_status status = is_ready ? YONDER_OK : start_if_wanted(variable);
    if (status || !is_ready)
        return status;
    if (variable)
        status = variables_place_on_gpu();
    /* Agreeing is also the barrier after which every PE's initial values are in place. */
    return control_agree_status(status ? status : device_bind_modules(false), WAIT_START, NULL);
}

/* Acquire: pairs with the release in start. */
bool device_is_ready(void) { return __atomic_load_n(&is_ready, __ATOMIC_ACQUIRE); }

yonder_status device_start(yonder_site site) {
    bool opened = true;
    allocate_lock();
    yonder_status status = YONDER_OK;
    if (!is_ready) {
        status = start(&opened, site);
        if (!status && job.defers_gpu)
            status = device_take_in_modules();
    }
    allocate_unlock();
    return status && !opened && *failure_message()
               ? fail(status, "this call needs a GPU: %s", failure_message())
               : status;
}

void device_require(yonder_site site) {
    if (!device_is_ready() && device_start(site))
        fatal_failure(site);
}

void device_stop(void) {
    __atomic_store_n(&is_ready, false, __ATOMIC_RELAXED);
    instruments_stop_gpu();
    link_leave_gpu();
    program_kernels_stop();
    service_stop();
    gpu_pinned_destroy(&request_ring);
    watcher_stop();
    teams_close(YONDER_MEMORY_DEVICE);
    islands_clear(&job.islands[YONDER_MEMORY_DEVICE]);
    variables_forget_gpu();
    unbind_modules();
    blocks_close(YONDER_MEMORY_DEVICE);
    arena_close(YONDER_MEMORY_DEVICE);
    epoch_close();
    kernels_close();
    heap_close(&job.heaps[YONDER_MEMORY_DEVICE]);
    gpu_close();
    affinity_restore();
}
