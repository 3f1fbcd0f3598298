/* This PE's GPU. Any thread may call; a CUDA error is fatal unless a status is returned. */
#ifndef GPU_GPU_H
#define GPU_GPU_H

#include "host/gpu/driver.h"
#include "host/heap/memory.h"

extern const struct memory_ops device_memory;
/* A new reference to the program's own mapping that starts at `address`, if it can be shared. */
yonder_status device_memory_retain(void *address, size_t *bytes, memory_handle *handle);

/* Adopts the calling thread's current device. If it has none, takes one by rank and makes it
 * current, which the CUDA runtime then follows. */
yonder_status gpu_open(int node_rank);
/* As cudaSetDevice. */
yonder_status gpu_choose(int number);
/* Of the GPU that gpu_open would take, or empty. */
void gpu_foresee_bus_id(int node_rank, char *bus_id, size_t bytes);
void gpu_close(void);
bool gpu_is_open(void);
/* Whether the program has already made a context current. */
bool gpu_is_in_use(void);
/* False once cudaDeviceReset has destroyed the context and all that was made in it. */
bool gpu_is_intact(void);

CUdevice gpu_device(void);
/* No other context of this process ever has the same. */
unsigned long long gpu_context_id(void);
size_t gpu_total_bytes(void);
int gpu_multiprocessors(void);

/* Makes the GPU's context current until the end of the enclosing block. */
#define GPU_SCOPE __attribute__((cleanup(gpu_leave), unused)) const bool gpu_scope = gpu_enter()
bool gpu_enter(void);
void gpu_leave(const bool *pushed);

enum gpu_order {
    GPU_AFTER_KERNELS,  /* like cudaMemcpy, on the default stream */
    GPU_BESIDE_KERNELS, /* on a stream of the runtime's own */
};

/* Both return once the bytes are in place. Either address of a copy may be host memory. */
void gpu_copy(void *dst, const void *src, size_t bytes, enum gpu_order order, yonder_site site);
void gpu_fill(void *dst, int byte, size_t bytes, enum gpu_order order, yonder_site site);
/* Beside kernels. False if CUDA does not take those pitches, and then nothing has been copied. */
bool gpu_try_copy_rows(void *dst, size_t dst_pitch_bytes, const void *src, size_t src_pitch_bytes,
                       size_t row_bytes, size_t rows, yonder_site site);

/* Of a string in GPU memory. False if it is gone, or too long. It waits for the default stream. */
bool gpu_try_read_text(char *text, size_t room_bytes, const char *address);

/* The stream of GPU_BESIDE_KERNELS. */
CUstream gpu_own_stream(yonder_site site);
void gpu_await_own_stream(yonder_site site);

/* Whether the CPU is unable to reach `address`. */
bool gpu_owns(const void *address);
/* Whether it is GPU, pinned or managed memory, and whether kernels can reach other memory too. */
bool gpu_knows(const void *address);
bool gpu_reaches_pageable(void);

/* Zeroed host memory that kernels can reach. It is not from cuMemHostAlloc, whose memory
 * cudaDeviceReset would unmap under the runtime's threads. */
struct pinned {
    void *on_host;
    void *on_gpu;
    size_t bytes;
};
yonder_status gpu_pinned_create(struct pinned *pinned, size_t bytes);
void gpu_pinned_destroy(struct pinned *pinned);

/* Of the highest priority, and not ordered with the default stream. */
yonder_status gpu_stream_create(CUstream *stream);

void gpu_await_stream(CUstream stream, yonder_site site);
/* Waits for what cudaMemcpy would wait for. */
void gpu_await_default_stream(yonder_site site);
/* False also if that cannot be asked, because of a stream capture. */
bool gpu_default_stream_is_busy(void);

/* A mark is passed once all GPU work that was issued before it, on any stream, is done. */
CUevent gpu_mark(yonder_site site);
bool gpu_mark_is_passed(CUevent mark, yonder_site site);
void gpu_mark_destroy(CUevent mark);

yonder_status gpu_drain(void);

#endif
