/* The CUDA driver, loaded at run time so that one build works with or without it. */
#ifndef GPU_DRIVER_H
#define GPU_DRIVER_H

#include <cuda.h>
#include <stdbool.h>
#include <yonder/types.h>

/* cuda.h turns some of these names into versioned ones, both here and where they are called. */
/* clang-format off */
#define DRIVER_FUNCTIONS(X)                                                                        \
    X(cuInit) X(cuGetErrorName) X(cuGetErrorString)                                                \
    X(cuDeviceGetCount) X(cuDeviceGet) X(cuDeviceTotalMem)                                         \
    X(cuDevicePrimaryCtxRetain) X(cuDevicePrimaryCtxRelease)                                       \
    X(cuCtxGetCurrent) X(cuCtxSetCurrent) X(cuCtxPushCurrent) X(cuCtxPopCurrent)                   \
    X(cuCtxGetDevice) X(cuCtxGetId) X(cuCtxSynchronize) X(cuCtxRecordEvent)                        \
    X(cuStreamCreateWithPriority) X(cuStreamDestroy) X(cuStreamSynchronize)                        \
    X(cuThreadExchangeStreamCaptureMode) X(cuCtxGetStreamPriorityRange) X(cuStreamQuery)           \
    X(cuEventCreate) X(cuEventDestroy) X(cuEventQuery)                                             \
    X(cuModuleLoadData) X(cuModuleGetFunction) X(cuModuleGetGlobal)                                \
    X(cuLaunchKernelEx) X(cuMemcpyAsync) X(cuMemsetD8Async) X(cuPointerGetAttributes)              \
    X(cuDeviceGetAttribute) X(cuDeviceGetPCIBusId) X(cuFuncGetAttribute) X(cuFuncGetParamInfo)     \
    X(cuOccupancyMaxActiveBlocksPerMultiprocessor) X(cuLaunchCooperativeKernel)                    \
    X(cuMemcpy2DAsync) X(cuMemAllocAsync) X(cuMemFreeAsync) X(cuStreamIsCapturing)                 \
    X(cuMemHostRegister) X(cuMemHostUnregister) X(cuMemHostGetDevicePointer)                       \
    X(cuMemAddressReserve) X(cuMemAddressFree) X(cuMemCreate) X(cuMemRelease)                      \
    X(cuMemMap) X(cuMemUnmap) X(cuMemSetAccess)                                                    \
    X(cuMemRetainAllocationHandle) X(cuMemGetAllocationPropertiesFromHandle)                       \
    X(cuMemGetAddressRange) X(cuMemGetHandleForAddressRange) X(cuCtxGetFlags) X(cuCtxSetFlags)     \
    X(cuDeviceGetName) X(cuDriverGetVersion) X(cuLibraryGetGlobal) X(cuMemcpyDtoH)                 \
    X(cuMemExportToShareableHandle) X(cuMemImportFromShareableHandle)
/* clang-format on */

struct driver {
/* NOLINTNEXTLINE(bugprone-macro-parentheses): this declares a member. */
#define DRIVER_MEMBER(name) __typeof__(&name) name;
    DRIVER_FUNCTIONS(DRIVER_MEMBER)
#undef DRIVER_MEMBER
};

extern struct driver driver;

/* Loads and initialises the driver, once. */
yonder_status driver_load(void);
/* Whether the program itself has brought the driver in. */
bool driver_is_in_process(void);

/* Record, or end the job with, "cannot <action>: <CUDA's words>" unless `result` is success. */
yonder_status driver_check(CUresult result, const char *action);
void driver_require(CUresult result, const char *action, yonder_site site);

#endif
