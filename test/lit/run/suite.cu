// The short form of the suite in every way. suite-gpu*.test run it whole.
// REQUIRES: gpu
// ALSO: --check
// RUN: %run -n 3 %program 40 | grep -x 'all 3 PEs passed'
#include "Inputs/suite-main.h"

enum { HOST, HOST_MIXED, STREAM, STREAM_PINNED, GRAPH, THREAD, WARP, BLOCK, GRID, FORMS };

static cudaStream_t stream;

static void copy(void *dst, const void *src, size_t bytes) {
    EXPECT_CUDA(cudaMemcpyAsync(dst, src, bytes, cudaMemcpyDefault, stream));
    EXPECT_CUDA(cudaStreamSynchronize(stream));
}

struct sequence {
    call calls[4];
    size_t count;
};

// The last thread reports, since the first is the one that looks.
__global__ void in_kernel(const __grid_constant__ sequence all, yonder_group group) {
    const bool is_last = blockIdx.y + 1 == gridDim.y && threadIdx.x + 1 == blockDim.x &&
                         threadIdx.y + 1 == blockDim.y;
    for (size_t i = 0; i < all.count; i++) {
        const uint64_t result = call_in_group(&all.calls[i], group);
        if (is_last)
            all.calls[i].notes->result = result;
    }
}

static void call_on_stream(const call *c) {
    const size_t unit = element_bytes(c->type);
    const size_t bytes = c->count * unit;
    switch (c->operation) {
        CASES_OF_EVERY_FORM(c, _on_stream, stream);
    case WAIT:
        yonder_wait(c->signal, YONDER_GE, c->value, stream);
        break;
    case WATCH:
        yonder_core_wait_all_on_stream(c->dst, c->count, c->notes->skip, c->type, c->cmp, c->value,
                                       stream, YONDER_SITE);
    }
}

static void perform_as_graph(const call *calls, size_t count) {
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t runnable = nullptr;
    EXPECT_CUDA(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    for (size_t i = 0; i < count; i++)
        call_on_stream(&calls[i]);
    EXPECT_CUDA(cudaStreamEndCapture(stream, &graph));
    EXPECT_CUDA(cudaGraphInstantiate(&runnable, graph));
    // A collective whose buffers lie apart gives the same result again.
    const bool repeats = calls->operation <= ALLTOALLV && labs(calls->dst - calls->src) > 710000;
    for (int launch = 0; launch <= int(repeats); launch++)
        EXPECT_CUDA(cudaGraphLaunch(runnable, stream));
    EXPECT_CUDA(cudaStreamSynchronize(stream));
    EXPECT_CUDA(cudaGraphExecDestroy(runnable));
    EXPECT_CUDA(cudaGraphDestroy(graph));
}

static void perform(const form *how, const call *calls, size_t count) {
    const ptrdiff_t which = how - forms;
    sequence all;
    all.count = count;
    memcpy(all.calls, calls, count * sizeof *calls);
    for (size_t i = 0; i < count && which <= HOST_MIXED; i++)
        how->notes->result = call_in_group(&calls[i], YONDER_THREAD);
    for (size_t i = 0; i < count && (which == STREAM || which == STREAM_PINNED); i++)
        call_on_stream(&calls[i]);
    if (which == GRAPH)
        perform_as_graph(calls, count);
    else if (which == THREAD)
        in_kernel<<<1, 1, 0, stream>>>(all, YONDER_THREAD);
    else if (which == WARP)
        in_kernel<<<1, pick(30, 2) ? 32 : 20, 0, stream>>>(all, YONDER_WARP);
    else if (which == BLOCK)
        in_kernel<<<1, pick(30, 2) ? dim3(128) : dim3(10, 7), 0, stream>>>(all, YONDER_BLOCK);
    else if (which == GRID)
        EXPECT_EQ(yonder_launch(in_kernel, dim3(1, 3), 48, 0, stream, all, YONDER_GRID), YONDER_OK);
    EXPECT_CUDA(cudaGetLastError());
    EXPECT_CUDA(cudaStreamSynchronize(stream));
}

template <class T> static T *on_gpu(size_t count) {
    T *memory = nullptr;
    EXPECT_CUDA(cudaMalloc(&memory, count * sizeof(T)));
    return memory;
}

int main(int argc, char **argv) {
    alignas(16) static char pageable[2][BUFFER_BYTES];
    static notes host_notes;
    char *pinned = nullptr;
    EXPECT_CUDA(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    EXPECT_CUDA(cudaMallocHost(&pinned, 2 * BUFFER_BYTES));
    char *const dst = on_gpu<char>(BUFFER_BYTES);
    char *const src = on_gpu<char>(BUFFER_BYTES);
    notes *const gpu_notes = on_gpu<notes>(1);
    const bool is_odd = yonder_pe() % 2 != 0;
    static const form table[FORMS] = {
        {"host thread", 700000, false, dst, src, &host_notes},
        {"host thread, mixed memory", 700000, false, is_odd ? dst : pageable[0], pageable[1],
         &host_notes},
        {"stream", 700000, true, dst, src, gpu_notes},
        {"stream, pinned memory", 300100, true, pinned, pinned + BUFFER_BYTES, gpu_notes},
        {"graph", 700000, true, dst, src, gpu_notes},
        {"device thread", 70000, false, dst, src, gpu_notes},
        {"warp", 150000, false, dst, src, gpu_notes},
        {"block", 700000, false, dst, src, gpu_notes},
        {"grid", 700000, false, dst, src, gpu_notes},
    };
    forms = table;
    form_count = FORMS;
    return run_suite(argc, argv);
}
