// A program's own memory, registered with NVSHMEM as the local side of transfers or as symmetric.
// REQUIRES: gpu
// LEVELS: O2
// RUN: %run -n 3 %program | grep -x 'all 3 PEs passed'
#include "Inputs/nvshmem-expect.h"

#include <cuda.h>
#include <dlfcn.h>

// The driver is not there to link against on every machine that builds this.
#define DRIVER(name, ...)                                                                          \
    EXPECT_EQ(reinterpret_cast<decltype(&(name))>(dlsym(dlopen("libcuda.so.1", RTLD_NOW), #name))( \
                  __VA_ARGS__),                                                                    \
              CUDA_SUCCESS)

constexpr size_t page_bytes = 4096;
constexpr size_t granule_bytes = 2 << 20;

__global__ void put_and_get(int *shared, int *local) {
    nvshmem_int_put(shared + 2, local + 2, 1, pe_after(1));
    nvshmem_quiet();
    nvshmem_int_get(local + 5, shared + 2, 1, pe_after(1));
}

// Each form sends an element of `local` to the next PE, and fetches it into another.
static void check_transfers(int *shared, int *local) {
    static int round;
    const int next = pe_after(1);
    const int first = 100 * ++round;
    for (int i = 0; i < 3; i++)
        store(local + i, first + (10 * nvshmem_my_pe()) + i);
    nvshmem_barrier_all();
    nvshmem_int_put(shared, local, 1, next);
    nvshmem_quiet();
    nvshmem_int_get(local + 3, shared, 1, next);
    nvshmemx_int_put_on_stream(shared + 1, local + 1, 1, next, stream);
    nvshmemx_quiet_on_stream(stream);
    nvshmemx_int_get_on_stream(local + 4, shared + 1, 1, next, stream);
    put_and_get<<<1, 1, 0, stream>>>(shared, local);
    nvshmemx_barrier_all_on_stream(stream);
    finish();
    for (int i = 0; i < 3; i++) {
        EXPECT_EQ(load(shared + i), first + (10 * pe_after(-1)) + i);
        EXPECT_EQ(load(local + 3 + i), first + (10 * nvshmem_my_pe()) + i);
    }
}

static void check_local(const char *kind, int *shared, int *buffer) {
    step("nvshmemx_buffer_register of %s memory", kind);
    EXPECT_EQ(nvshmemx_buffer_register(buffer, 0), NVSHMEMX_ERROR_INVALID_VALUE);
    EXPECT_EQ(nvshmemx_buffer_register(buffer, page_bytes), NVSHMEMX_SUCCESS);
    check_transfers(shared, buffer + 8);
    step("nvshmemx_buffer_unregister of %s memory", kind);
    EXPECT_EQ(nvshmemx_buffer_unregister(buffer), NVSHMEMX_SUCCESS);
    EXPECT_EQ(nvshmemx_buffer_unregister(buffer), NVSHMEMX_ERROR_INVALID_VALUE);
}

static void check_plain_registration() {
    int *const shared = symmetric<int>(3);
    int *on_gpu = nullptr;
    EXPECT_CUDA(cudaMalloc(&on_gpu, page_bytes));
    int *const on_host = static_cast<int *>(aligned_alloc(page_bytes, page_bytes));
    check_local("the GPU's", shared, on_gpu);
    check_local("the host's", shared, on_host);

    step("nvshmemx_buffer_register of what is registered");
    EXPECT_EQ(nvshmemx_buffer_register(shared, sizeof *shared), NVSHMEMX_ERROR_INVALID_VALUE);
    EXPECT_EQ(nvshmemx_buffer_register(on_host, page_bytes), NVSHMEMX_SUCCESS);
    EXPECT_EQ(nvshmemx_buffer_register(on_gpu, page_bytes), NVSHMEMX_SUCCESS);
    EXPECT_EQ(nvshmemx_buffer_register(on_gpu, page_bytes), NVSHMEMX_ERROR_INVALID_VALUE);
    step("nvshmemx_buffer_unregister_all");
    nvshmemx_buffer_unregister_all();
    EXPECT_EQ(nvshmemx_buffer_unregister(on_gpu), NVSHMEMX_ERROR_INVALID_VALUE);
    EXPECT_EQ(nvshmemx_buffer_unregister(on_host), NVSHMEMX_ERROR_INVALID_VALUE);
    free(on_host);
    EXPECT_CUDA(cudaFree(on_gpu));
}

static int *map_granule() {
    CUmemAllocationProp properties = {};
    properties.type = CU_MEM_ALLOCATION_TYPE_PINNED;
    properties.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
    EXPECT_CUDA(cudaGetDevice(&properties.location.id));
    properties.requestedHandleTypes = CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR;
    const CUmemAccessDesc access = {properties.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
    CUdeviceptr address = 0;
    CUmemGenericAllocationHandle handle = 0;
    DRIVER(cuMemAddressReserve, &address, granule_bytes, 0, 0, 0);
    DRIVER(cuMemCreate, &handle, granule_bytes, &properties, 0);
    DRIVER(cuMemMap, address, granule_bytes, 0, handle, 0);
    DRIVER(cuMemSetAccess, address, granule_bytes, &access, 1);
    return reinterpret_cast<int *>(address);
}

// The result is a second address of the same memory.
static void check_alias(int *buffer, void *registered) {
    int *const alias = static_cast<int *>(registered);
    EXPECT(alias != nullptr);
    if (!alias)
        return;
    const size_t last = (granule_bytes / sizeof(int)) - 3;
    check_transfers(alias + last, alias);
    EXPECT_EQ(load(buffer + last), load(alias + last));
    EXPECT(nvshmem_ptr(alias, nvshmem_my_pe()) == alias);
    const int kept = load(buffer);
    EXPECT_EQ(nvshmemx_buffer_unregister_symmetric(alias, granule_bytes), NVSHMEMX_SUCCESS);
    EXPECT_EQ(load(buffer), kept);
}

static void check_symmetric_registration() {
    step("nvshmemx_buffer_register_symmetric");
    int *const buffer = map_granule();
    void *const first = nvshmemx_buffer_register_symmetric(buffer, granule_bytes, 0);
    check_alias(buffer, first);
#if HAS_NEWER_CALLS
    step("nvshmemx_buffer_register_symmetric_at_preferred_address");
    check_alias(buffer, nvshmemx_buffer_register_symmetric_at_preferred_address(
                            buffer, granule_bytes, first, 0));
#endif
}

int main() {
    // NVIDIA's library registers only multiples of this.
    setenv("NVSHMEM_CUMEM_GRANULARITY", "2097152", 1);
    start();
    check_plain_registration();
    check_symmetric_registration();
    return pass();
}
