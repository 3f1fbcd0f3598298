#include "host/gpu/gpu.h"

#include "host/base/report.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>

static struct {
    CUdevice device;
    CUcontext context;
    unsigned long long context_id;
    CUstream stream;
    size_t total_bytes;
    int multiprocessors;
    int reaches_pageable;
} gpu;

static bool has_current_context(void) {
    CUcontext current = NULL;
    return driver.cuCtxGetCurrent(&current) == CUDA_SUCCESS && current;
}

static yonder_status choose_device(int node_rank, bool *adopted) {
    int devices = 0;
    *adopted = has_current_context();
    if (*adopted)
        return driver_check(driver.cuCtxGetDevice(&gpu.device), "learn the current GPU");
    const yonder_status status = driver_check(driver.cuDeviceGetCount(&devices), "count the GPUs");
    if (status)
        return status;
    if (!devices)
        return fail(YONDER_NO_GPU, "no GPU is visible (check CUDA_VISIBLE_DEVICES)");
    return driver_check(driver.cuDeviceGet(&gpu.device, node_rank % devices), "choose a GPU");
}

yonder_status gpu_choose(int number) {
    CUdevice device = 0;
    CUcontext context = NULL;
    const yonder_status status = driver_load();
    if (status)
        return status;
    if (driver.cuDeviceGet(&device, number))
        return fail(YONDER_NO_GPU, "there is no GPU %d (check CUDA_VISIBLE_DEVICES)", number);
    const CUresult result = driver.cuDevicePrimaryCtxRetain(&context, device);
    return driver_check(result ? result : driver.cuCtxSetCurrent(context), "create a CUDA context");
}

void gpu_foresee_bus_id(int node_rank, char *bus_id, size_t bytes) {
    bool adopted = false;
    if (driver_load() || choose_device(node_rank, &adopted) ||
        driver.cuDeviceGetPCIBusId(bus_id, (int)bytes, gpu.device))
        bus_id[0] = '\0';
}

yonder_status gpu_stream_create(CUstream *stream) {
    GPU_SCOPE;
    int lowest = 0;
    int highest = 0;
    const CUresult result = driver.cuCtxGetStreamPriorityRange(&lowest, &highest);
    return driver_check(
        result ? result
               : driver.cuStreamCreateWithPriority(stream, CU_STREAM_NON_BLOCKING, highest),
        "create a stream");
}

static yonder_status prepare_context(void) {
    GPU_SCOPE;
    CUresult result = driver.cuCtxGetId(gpu.context, &gpu.context_id);
    if (!result)
        result = driver.cuDeviceTotalMem(&gpu.total_bytes, gpu.device);
    if (!result)
        result = driver.cuDeviceGetAttribute(&gpu.multiprocessors,
                                             CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, gpu.device);
    if (!result)
        result = driver.cuDeviceGetAttribute(
            &gpu.reaches_pageable, CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS, gpu.device);
    return result ? driver_check(result, "set up the GPU") : gpu_stream_create(&gpu.stream);
}

yonder_status gpu_open(int node_rank) {
    bool adopted = false;
    yonder_status status = driver_load();
    if (!status)
        status = choose_device(node_rank, &adopted);
    if (!status)
        status = driver_check(driver.cuDevicePrimaryCtxRetain(&gpu.context, gpu.device),
                              "create a CUDA context");
    if (!status && !adopted) {
        /* This reference is the program's: its memory must outlive yonder_finalize. */
        driver.cuDevicePrimaryCtxRetain(&gpu.context, gpu.device);
        driver.cuCtxSetCurrent(gpu.context);
    }
    if (!status)
        status = prepare_context();
    if (status)
        gpu_close();
    return status;
}

void gpu_close(void) {
    if (gpu.stream && gpu_is_intact())
        driver.cuStreamDestroy(gpu.stream);
    if (gpu.context)
        driver.cuDevicePrimaryCtxRelease(gpu.device);
    gpu.stream = NULL;
    gpu.context = NULL;
}

bool gpu_is_open(void) { return gpu.context != NULL; }

bool gpu_is_in_use(void) {
    return driver_is_in_process() && driver_load() == YONDER_OK && has_current_context();
}

bool gpu_is_intact(void) {
    unsigned long long id = 0;
    if (!gpu.context)
        return false;
    const CUresult result = driver.cuCtxGetId(gpu.context, &id);
    if (result == CUDA_SUCCESS)
        return id == gpu.context_id;
    return result != CUDA_ERROR_CONTEXT_IS_DESTROYED && result != CUDA_ERROR_INVALID_CONTEXT &&
           result != CUDA_ERROR_DEINITIALIZED;
}

CUdevice gpu_device(void) { return gpu.device; }
unsigned long long gpu_context_id(void) { return gpu.context_id; }
size_t gpu_total_bytes(void) { return gpu.total_bytes; }
int gpu_multiprocessors(void) { return gpu.multiprocessors; }
bool gpu_reaches_pageable(void) { return gpu.reaches_pageable; }

bool gpu_enter(void) {
    CUcontext current = NULL;
    driver.cuCtxGetCurrent(&current);
    return current != gpu.context && driver.cuCtxPushCurrent(gpu.context) == CUDA_SUCCESS;
}

void gpu_leave(const bool *pushed) {
    CUcontext popped = NULL;
    if (*pushed)
        driver.cuCtxPopCurrent(&popped);
}

CUstream gpu_own_stream(yonder_site site) {
    if (!gpu_is_intact())
        fatal(site, "cudaDeviceReset was called while the job still needs the GPU");
    return gpu.stream;
}

void gpu_await_own_stream(yonder_site site) {
    GPU_SCOPE;
    driver_require(driver.cuStreamSynchronize(gpu.stream), "finish the runtime's GPU work", site);
}

static CUstream stream_for(enum gpu_order order, yonder_site site) {
    return order == GPU_AFTER_KERNELS ? CU_STREAM_LEGACY : gpu_own_stream(site);
}

void gpu_copy(void *dst, const void *src, size_t bytes, enum gpu_order order, yonder_site site) {
    GPU_SCOPE;
    CUstream stream = stream_for(order, site);
    const CUresult result = driver.cuMemcpyAsync((CUdeviceptr)dst, (CUdeviceptr)src, bytes, stream);
    driver_require(result ? result : driver.cuStreamSynchronize(stream), "copy GPU memory", site);
}

/* Byte by byte, since CUDA refuses a copy that passes the end of a variable. */
bool gpu_try_read_text(char *text, size_t room_bytes, const char *address) {
    GPU_SCOPE;
    for (size_t at = 0; at < room_bytes; at++) {
        if (driver.cuMemcpyDtoH(&text[at], (CUdeviceptr)(address + at), 1))
            return false;
        if (!text[at])
            return true;
    }
    return false;
}

void gpu_fill(void *dst, int byte, size_t bytes, enum gpu_order order, yonder_site site) {
    GPU_SCOPE;
    CUstream stream = stream_for(order, site);
    const CUresult result =
        driver.cuMemsetD8Async((CUdeviceptr)dst, (unsigned char)byte, bytes, stream);
    driver_require(result ? result : driver.cuStreamSynchronize(stream), "fill GPU memory", site);
}

bool gpu_try_copy_rows(void *dst, size_t dst_pitch_bytes, const void *src, size_t src_pitch_bytes,
                       size_t row_bytes, size_t rows, yonder_site site) {
    GPU_SCOPE;
    const bool to_gpu = gpu_owns(dst);
    const bool from_gpu = gpu_owns(src);
    const CUDA_MEMCPY2D copy = {.srcMemoryType =
                                    from_gpu ? CU_MEMORYTYPE_DEVICE : CU_MEMORYTYPE_HOST,
                                .srcHost = src,
                                .srcDevice = (CUdeviceptr)src,
                                .srcPitch = src_pitch_bytes,
                                .dstMemoryType = to_gpu ? CU_MEMORYTYPE_DEVICE : CU_MEMORYTYPE_HOST,
                                .dstHost = dst,
                                .dstDevice = (CUdeviceptr)dst,
                                .dstPitch = dst_pitch_bytes,
                                .WidthInBytes = row_bytes,
                                .Height = rows};
    if (src_pitch_bytes < row_bytes || dst_pitch_bytes < row_bytes ||
        driver.cuMemcpy2DAsync(&copy, gpu_own_stream(site)))
        return false;
    gpu_await_own_stream(site);
    return true;
}

/* 0 for memory that CUDA does not know. */
static unsigned memory_type(const void *address) {
    CUpointer_attribute attribute = CU_POINTER_ATTRIBUTE_MEMORY_TYPE;
    unsigned type = 0;
    void *answer = &type;
    return gpu.context && driver.cuPointerGetAttributes(1, &attribute, &answer,
                                                        (CUdeviceptr)address) == CUDA_SUCCESS
               ? type
               : 0;
}

bool gpu_owns(const void *address) { return memory_type(address) == CU_MEMORYTYPE_DEVICE; }
bool gpu_knows(const void *address) { return memory_type(address) != 0; }

yonder_status gpu_pinned_create(struct pinned *pinned, size_t bytes) {
    GPU_SCOPE;
    void *const memory =
        mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        return fail(YONDER_NO_MEMORY, "cannot map %zu bytes to pin: %s", bytes, strerror(errno));
    CUdeviceptr address = 0;
    CUresult result = driver.cuMemHostRegister(memory, bytes, CU_MEMHOSTREGISTER_DEVICEMAP);
    if (!result)
        result = driver.cuMemHostGetDevicePointer(&address, memory, 0);
    *pinned = (struct pinned){memory, (void *)address, bytes};
    if (result)
        gpu_pinned_destroy(pinned);
    return driver_check(result, "pin host memory for the GPU");
}

void gpu_pinned_destroy(struct pinned *pinned) {
    if (!pinned->on_host)
        return;
    if (gpu_is_intact()) {
        GPU_SCOPE;
        driver.cuMemHostUnregister(pinned->on_host);
    }
    munmap(pinned->on_host, pinned->bytes);
    *pinned = (struct pinned){0};
}

CUevent gpu_mark(yonder_site site) {
    GPU_SCOPE;
    CUevent mark = NULL;
    const CUresult result = driver.cuEventCreate(&mark, CU_EVENT_DISABLE_TIMING);
    driver_require(result ? result : driver.cuCtxRecordEvent(gpu.context, mark),
                   "track earlier GPU work", site);
    return mark;
}

bool gpu_mark_is_passed(CUevent mark, yonder_site site) {
    const CUresult result = driver.cuEventQuery(mark);
    if (result == CUDA_ERROR_NOT_READY)
        return false;
    driver_require(result, "finish earlier GPU work", site);
    return true;
}

void gpu_mark_destroy(CUevent mark) {
    if (gpu_is_intact())
        driver.cuEventDestroy(mark);
}

yonder_status gpu_drain(void) {
    if (!gpu_is_intact())
        return YONDER_OK;
    GPU_SCOPE;
    return driver_check(driver.cuCtxSynchronize(), "finish this PE's GPU work");
}

bool gpu_default_stream_is_busy(void) {
    GPU_SCOPE;
    CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
    CUstreamCaptureMode mode = CU_STREAM_CAPTURE_MODE_RELAXED;
    driver.cuThreadExchangeStreamCaptureMode(&mode);
    const bool is_busy = driver.cuStreamIsCapturing(CU_STREAM_LEGACY, &status) == CUDA_SUCCESS &&
                         driver.cuStreamQuery(CU_STREAM_LEGACY) == CUDA_ERROR_NOT_READY;
    driver.cuThreadExchangeStreamCaptureMode(&mode);
    return is_busy;
}

void gpu_await_stream(CUstream stream, yonder_site site) {
    GPU_SCOPE;
    driver_require(driver.cuStreamSynchronize(stream), "finish earlier GPU work", site);
}

void gpu_await_default_stream(yonder_site site) { gpu_await_stream(CU_STREAM_LEGACY, site); }
