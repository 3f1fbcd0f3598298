/* The runtime's module, of which only the service kernel can be launched. */
#include "mock.h"

#include "common/atomic.h"
#include "common/copy.h"
#include "common/rings.h"

#include <stdlib.h>
#include <string.h>

struct CUfunc_st {
    bool serves;
};

static struct yonder_device_module device_module;

/* Each load takes memory for good, as in some real drivers. */
static struct load {
    struct load *before;
} *last_load;

CUresult cuModuleLoadData(CUmodule *module, UNUSED const void *image) {
    struct load *const load = malloc(sizeof *load);
    if (!load)
        return CUDA_ERROR_OUT_OF_MEMORY;
    load->before = last_load;
    last_load = load;
    *module = (CUmodule)&device_module;
    return context_check();
}

CUresult cuModuleGetFunction(CUfunction *function, UNUSED CUmodule module, const char *name) {
    static struct CUfunc_st service = {true};
    static struct CUfunc_st other = {false};
    *function = strcmp(name, "yonder_service_kernel") == 0 ? &service : &other;
    return CUDA_SUCCESS;
}

CUresult cuModuleGetGlobal(CUdeviceptr *address, size_t *bytes, UNUSED CUmodule module,
                           const char *name) {
    if (strcmp(name, "__yonder_module") != 0)
        return CUDA_ERROR_NOT_FOUND;
    *address = (CUdeviceptr)&device_module;
    if (bytes)
        *bytes = sizeof device_module;
    return CUDA_SUCCESS;
}

CUresult cuLibraryGetGlobal(CUdeviceptr *address, size_t *bytes, UNUSED CUlibrary library,
                            const char *name) {
    return cuModuleGetGlobal(address, bytes, NULL, name);
}

/* Returns the bytes of GPU memory that it touched. */
static uint32_t run_chore(struct chore_ring *ring, struct chore *chore) {
    void *const address = (void *)chore->address;
    if (chore->fenced)
        fence_release();
    switch (chore->kind) {
    case CHORE_STORE:
        word_store_atomic(address, chore->operand, chore->detail);
        return chore->detail;
    case CHORE_WRITE:
        copy_alone(address, ring->data + chore->operand, chore->detail);
        return chore->detail;
    case CHORE_READ:
        copy_alone(ring->data + chore->operand, address, chore->detail);
        return chore->detail;
    default:
        chore->operand =
            atomic_relaxed(address, atomic_op(chore->detail), atomic_type(chore->detail),
                           chore->operand, chore->expected);
        return type_bytes(atomic_type(chore->detail));
    }
}

static void serve(uint64_t number) {
    struct pe_state state;
    memcpy(&state, device_module.runtime_state, sizeof state);
    struct chore_ring *const ring = state.chores;
    /* Acquire: pairs with the release in service_post. */
    for (uint64_t next = ring->completed; next != load_acquire(&ring->posted); next++) {
        const uint32_t bytes = run_chore(ring, &ring->chores[next % CHORE_SLOTS]);
        __atomic_fetch_add(&mock.chore_bytes, bytes, __ATOMIC_RELAXED);
        /* Release: pairs with the acquire in the host's retire. */
        __atomic_store_n(&ring->completed, next + 1, __ATOMIC_RELEASE);
    }
    store_relaxed(&ring->kernels_finished, number);
}

CUresult cuLaunchKernelEx(UNUSED const CUlaunchConfig *launch, CUfunction function,
                          void **arguments, UNUSED void **extra) {
    if (!function->serves)
        return CUDA_ERROR_NOT_SUPPORTED;
    serve(*(const uint64_t *)arguments[0]);
    return context_check();
}

CUresult cuLaunchCooperativeKernel(UNUSED CUfunction function, UNUSED unsigned grid_x,
                                   UNUSED unsigned grid_y, UNUSED unsigned grid_z,
                                   UNUSED unsigned block_x, UNUSED unsigned block_y,
                                   UNUSED unsigned block_z, UNUSED unsigned shared_bytes,
                                   UNUSED CUstream stream, UNUSED void **arguments) {
    return CUDA_ERROR_NOT_SUPPORTED;
}

CUresult cuFuncGetParamInfo(UNUSED CUfunction function, UNUSED size_t index, UNUSED size_t *offset,
                            UNUSED size_t *bytes) {
    return CUDA_ERROR_NOT_SUPPORTED;
}

CUresult cuFuncGetAttribute(UNUSED int *value, UNUSED CUfunction_attribute attribute,
                            UNUSED CUfunction function) {
    return CUDA_ERROR_NOT_SUPPORTED;
}

CUresult cuOccupancyMaxActiveBlocksPerMultiprocessor(UNUSED int *blocks, UNUSED CUfunction function,
                                                     UNUSED int block_threads,
                                                     UNUSED size_t shared_bytes) {
    return CUDA_ERROR_NOT_SUPPORTED;
}
