// Looks for steps in time where an operation changes its algorithm. On 2 or 8 PEs every such size
// is 2^k bytes, or 4/3 or 3/2 of that, and each of those is compared with its neighbours that keep
// the alignment. `gpu-steps all` also prints every time, and `gpu-steps put` those of one
// operation.
#define SAMPLES 7
#include "timing.h"

#include <algorithm>
#include <iterator>
#include <string.h>

constexpr size_t least_bytes = 2 << 10, most_bytes = 16 << 20, most_in_kernel_bytes = 1 << 20;

static float *dst, *src;
static const char *wanted;

enum operation { ALLREDUCE, REDUCE_SCATTER, BROADCAST, ALLGATHER, ALLTOALL, PUT };
static const char *const names[] = {"allreduce", "reduce-scatter", "broadcast",
                                    "allgather", "alltoall",       "put"};

// `count` is that of the larger buffer.
template <operation what, class Caller>
__host__ __device__ void call(float *to, const float *from, size_t count, Caller caller) {
    const size_t each = count / yonder_n_pes();
    if constexpr (what == ALLREDUCE)
        yonder_allreduce(YONDER_WORLD, to, from, count, YONDER_SUM, caller);
    else if constexpr (what == REDUCE_SCATTER)
        yonder_reduce_scatter(YONDER_WORLD, to, from, each, YONDER_SUM, caller);
    else if constexpr (what == BROADCAST)
        yonder_broadcast(YONDER_WORLD, to, from, count, 0, caller);
    else if constexpr (what == ALLGATHER)
        yonder_allgather(YONDER_WORLD, to, from, each, caller);
    else if constexpr (what == ALLTOALL)
        yonder_alltoall(YONDER_WORLD, to, from, each, caller);
    else
        yonder_put(to, from, count, (yonder_pe() + 1) % yonder_n_pes(), caller);
}

template <operation what>
__global__ void call_in_block(float *to, const float *from, size_t count, int repeats) {
    for (int i = 0; i < repeats; i++)
        call<what>(to, from, count, YONDER_BLOCK);
}

static size_t count;

template <operation what, bool in_kernel> static void run(int repeats) {
    if (in_kernel)
        call_in_block<what><<<1, 256>>>(dst, src, count, repeats);
    for (int i = 0; i < repeats && !in_kernel; i++)
        call<what>(dst, src, count, cudaStreamPerThread);
    finish_kernels();
}

struct step {
    double below_us, at_us, above_us;
};

static double ratio_of(double a, double b) { return a < b ? b / a : a / b; }

// The sizes take turns, since the cost of a launch drifts. They are repeated equally often, so that
// each bears the same share of a sample's fixed cost. The first turn warms up.
template <operation what, bool in_kernel> static step time_step(size_t bytes, size_t unit_bytes) {
    const int repeats = bytes > (in_kernel ? 64 << 10 : 1 << 20) ? 20 : 100;
    double samples[3][SAMPLES];
    for (int turn = -1; turn < SAMPLES; turn++)
        for (const size_t side : {0, 1, 2}) {
            count = (bytes - unit_bytes + (side * unit_bytes)) / sizeof(float);
            samples[side][turn < 0 ? 0 : turn] = sample_once(run<what, in_kernel>, repeats);
        }
    return {median_of_slowest(samples[0]), median_of_slowest(samples[1]),
            median_of_slowest(samples[2])};
}

template <operation what, bool in_kernel> static void sweep() {
    if (wanted && strcmp(wanted, "all") != 0 && strcmp(wanted, names[what]) != 0)
        return;
    double worst = 0;
    size_t worst_bytes = 0;
    const size_t unit_bytes = 16 * size_t(yonder_n_pes());
    const char *const form = in_kernel ? "block" : "stream";
    for (size_t power = least_bytes; power < (in_kernel ? most_in_kernel_bytes : most_bytes);
         power *= 2)
        for (const size_t bytes : {power, power / 3 * 4 / unit_bytes * unit_bytes, power / 2 * 3}) {
            const auto [below, at, above] = time_step<what, in_kernel>(bytes, unit_bytes);
            const double ratio = fmax(ratio_of(below, at), ratio_of(at, above));
            if (wanted && yonder_pe() == 0)
                printf("  %s, %s, %zu KiB: %.2f %.2f %.2f\n", names[what], form, bytes >> 10, below,
                       at, above);
            if (ratio > worst)
                worst = ratio, worst_bytes = bytes;
        }
    if (yonder_pe() == 0)
        printf("largest step of %s, %s, %d PEs: %.2f times, at %zu KiB\n", names[what], form,
               yonder_n_pes(), worst, worst_bytes >> 10);
}

template <operation... what> static void sweep_all() {
    (sweep<what, false>(), ...);
    (sweep<what, true>(), ...);
}

int main(int argc, char **argv) {
    wanted = argc > 1 ? argv[1] : nullptr;
    const auto is_wanted = [](const char *name) { return strcmp(wanted, name) == 0; };
    if (wanted && !is_wanted("all") &&
        std::none_of(std::begin(names), std::end(names), is_wanted)) {
        fprintf(stderr, "gpu-steps: '%s' is neither 'all' nor an operation, such as 'put'\n",
                wanted);
        return 2;
    }
    dst = static_cast<float *>(yonder_alloc(most_bytes));
    src = static_cast<float *>(yonder_alloc(most_bytes));
    if (!dst || !src)
        return 1;
    sweep_all<ALLREDUCE, REDUCE_SCATTER, BROADCAST, ALLGATHER, ALLTOALL, PUT>();
}
