// Start-up and assertions for the NVSHMEM tests. They use nothing but NVSHMEM's API and CUDA, so
// that they also run against NVIDIA's library. What that lacks or gets wrong is under __YONDER__.
// A failure is counted and the test goes on. With TEST_TRACE set, each step prints its name.
#ifndef TEST_NVSHMEM_EXPECT_H
#define TEST_NVSHMEM_EXPECT_H

#include <nvshmem.h>
#include <nvshmemx.h>
#include <stdarg.h>
#include <unistd.h>

#ifdef __YONDER__
constexpr bool is_yonder = true;
#else
constexpr bool is_yonder = false;
#endif

// The older NVSHMEM that the tests also run against is 3.4.
#define HAS_NEWER_CALLS (NVSHMEM_VENDOR_VERSION >= 30700)
#if !HAS_NEWER_CALLS
enum nvshmemx_qp_handle_t { NVSHMEMX_QP_DEFAULT };
#endif

#define EXPECT_EQ(actual, wanted)                                                                  \
    expect_equal(__LINE__, #actual, (long long)(actual), (long long)(wanted))
#define EXPECT(condition) expect_equal(__LINE__, #condition, bool(condition), true)
#define EXPECT_CUDA(call) expect_cuda(#call, call)

static cudaStream_t stream;
static char step_name[200] = "start-up";
static int failures;
static __device__ int kernel_failures;

// Names what is under test, for the failures that follow.
__attribute__((format(printf, 1, 2))) static inline void step(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(step_name, sizeof step_name, format, arguments);
    va_end(arguments);
    if (getenv("TEST_TRACE"))
        fprintf(stderr, "PE %d: %s\n", nvshmem_my_pe(), step_name);
}

static __host__ __device__ __noinline__ void report(int line, const char *text, long long actual,
                                                    long long wanted) {
#ifdef __CUDA_ARCH__
    if (atomicAdd(&kernel_failures, 1) < 4)
        printf("PE %d: line %d: %s is %lld, not %lld\n", nvshmem_my_pe(), line, text, actual,
               wanted);
#else
    failures++;
    fprintf(stderr, "PE %d: %s: line %d: %s is %lld, not %lld\n", nvshmem_my_pe(), step_name, line,
            text, actual, wanted);
#endif
}

static inline __host__ __device__ void expect_equal(int line, const char *text, long long actual,
                                                    long long wanted) {
    if (actual != wanted)
        report(line, text, actual, wanted);
}

static inline void expect_cuda(const char *text, cudaError_t error) {
    if (error == cudaSuccess)
        return;
    fprintf(stderr, "PE %d: %s: %s: %s\n", nvshmem_my_pe(), step_name, text,
            cudaGetErrorString(error));
    exit(1);
}

// Waits for the stream, and lays what its kernels found to the present step.
static inline void finish() {
    EXPECT_CUDA(cudaGetLastError());
    int found = 0;
    EXPECT_CUDA(cudaStreamSynchronize(stream));
    EXPECT_CUDA(cudaMemcpyFromSymbol(&found, kernel_failures, sizeof found));
    EXPECT_EQ(found, 0);
    if (found != 0) {
        found = 0;
        EXPECT_CUDA(cudaMemcpyToSymbol(kernel_failures, &found, sizeof found));
    }
}

// Comes after what is in the stream, and is complete on return.
static inline void copy(void *to, const void *from, size_t bytes) {
    EXPECT_CUDA(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream));
    EXPECT_CUDA(cudaStreamSynchronize(stream));
}

template <class T> T load(const T *address) {
    T value;
    copy(&value, address, sizeof value);
    return value;
}

template <class T> __host__ __device__ void store(T *address, T value) {
#ifdef __CUDA_ARCH__
    *address = value;
#else
    copy(address, &value, sizeof value);
#endif
}

static inline void clear(void *address, size_t bytes) {
    EXPECT_CUDA(cudaMemsetAsync(address, 0, bytes, stream));
    EXPECT_CUDA(cudaStreamSynchronize(stream));
}

// Collective. Every PE's elements are zero on return.
template <class T> T *symmetric(size_t count) {
    T *const elements = static_cast<T *>(nvshmem_malloc(count * sizeof(T)));
    clear(elements, count * sizeof(T));
    nvshmem_barrier_all();
    return elements;
}

static inline __host__ __device__ int pe_after(int distance) {
    return (nvshmem_my_pe() + nvshmem_n_pes() + distance) % nvshmem_n_pes();
}

// Long enough for the other PEs to run ahead, if nothing holds them.
static inline void dawdle() { usleep(3000); }

constexpr int most_pes = 8;

static inline void select_gpu() {
    int gpus = 0;
    EXPECT_CUDA(cudaGetDeviceCount(&gpus));
    EXPECT_CUDA(cudaSetDevice(nvshmem_team_my_pe(NVSHMEMX_TEAM_NODE) % gpus));
    EXPECT_CUDA(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
}

static inline void start() {
    nvshmem_init();
    select_gpu();
    nvshmem_barrier_all();
    if (nvshmem_n_pes() > most_pes) {
        fprintf(stderr, "this test has room for %d PEs\n", most_pes);
        exit(1);
    }
}

// Finalizes, and prints "all N PEs passed" if they did.
static inline int pass() {
    finish();
    step("counting the failures");
    int *const counts = symmetric<int>(2);
    store(counts, int(failures == 0));
    nvshmem_barrier_all();
    nvshmem_int_sum_reduce(NVSHMEM_TEAM_WORLD, counts + 1, counts, 1);
    if (load(counts + 1) == nvshmem_n_pes() && nvshmem_my_pe() == 0)
        printf("all %d PEs passed\n", nvshmem_n_pes());
    nvshmem_free(counts);
    nvshmem_finalize();
    return failures != 0;
}

#endif
