// Collectives on a stream at sizes that are short, staged, moved by a few blocks, and moved by a
// second kernel.
// REQUIRES: gpu
// LEVELS: O2
// RUN: for n in 1 2 3 8; do %launch -n $n %program | grep -x "all $n PEs passed" || exit; done
#include "Inputs/expect.h"

#include <cuda_bf16.h>

constexpr size_t most_bytes = 13 << 20;
constexpr int untouched = 99;

static char *dst_block, *src_block, *private_block;

// Small enough for every type to sum exactly.
static __device__ int pattern(int rank, size_t i) { return int(((i * 5) + size_t(rank)) % 11); }

template <class Call> __global__ void each(size_t count, Call call) {
    for (size_t i = threadIdx.x + (size_t(blockIdx.x) * blockDim.x); i < count;
         i += size_t(gridDim.x) * blockDim.x)
        call(i);
}

template <class T> struct trial {
    yonder_team team;
    T *dst, *src;

    // `call` reads `sent` elements, and must leave wanted(i) in the first `received`, and no more.
    template <class Call, class Wanted>
    void run(size_t sent, size_t received, Call call, Wanted wanted) const {
        const int rank = yonder_team_pe(team);
        T *const to = dst, *const from = src;
        each<<<64, 256>>>(received + 1, [=] __device__(size_t i) { to[i] = T(untouched); });
        each<<<64, 256>>>(sent, [=] __device__(size_t i) { from[i] = T(pattern(rank, i)); });
        call();
        each<<<64, 256>>>(received + 1, [=] __device__(size_t i) {
            EXPECT_EQ(int(to[i]), i < received ? wanted(i) : untouched);
        });
        FINISH_KERNELS();
    }
};

static __device__ int sum_of(int members, size_t i) {
    int sum = 0;
    for (int rank = 0; rank < members; rank++)
        sum += pattern(rank, i);
    return sum;
}

template <class T> static void check(yonder_team team, size_t count, size_t dst_skew) {
    T *const dst = reinterpret_cast<T *>(dst_block) + dst_skew;
    T *const src = reinterpret_cast<T *>(src_block);
    const trial<T> apart{team, dst, src};
    const int members = yonder_team_n_pes(team), rank = yonder_team_pe(team), root = members - 1;
    const size_t part = count / size_t(members);
    const size_t whole = part * size_t(members), own = part * size_t(rank);
    const auto sum = [=] __device__(size_t i) { return sum_of(members, i); };
    apart.run(
        count, count, [&] { yonder_allreduce(team, dst, src, count, YONDER_SUM, nullptr); }, sum);
    trial<T>{team, dst, dst}.run(
        count, count, [&] { yonder_allreduce(team, dst, dst, count, YONDER_SUM, nullptr); }, sum);
    apart.run(
        count, count, [&] { yonder_allreduce(team, dst, src, count, YONDER_MAX, nullptr); },
        [=] __device__(size_t i) {
            int most = 0;
            for (int other = 0; other < members; other++)
                most = max(most, pattern(other, i));
            return most;
        });
    apart.run(
        whole, part, [&] { yonder_reduce_scatter(team, dst, src, part, YONDER_SUM, nullptr); },
        [=] __device__(size_t i) { return sum_of(members, own + i); });
    apart.run(
        count, count, [&] { yonder_broadcast(team, dst, src, count, root, nullptr); },
        [=] __device__(size_t i) { return pattern(root, i); });
    apart.run(
        part, whole, [&] { yonder_allgather(team, dst, src, part, nullptr); },
        [=] __device__(size_t i) { return pattern(int(i / part), i % part); });
    apart.run(
        whole, whole, [&] { yonder_alltoall(team, dst, src, part, nullptr); },
        [=] __device__(size_t i) { return pattern(int(i / part), own + (i % part)); });
}

// The count is odd, so that some blocks' shares are whole words and others' are not.
template <class T> static void check_long(yonder_team team, size_t bytes, size_t dst_skew) {
    check<T>(team, (bytes / sizeof(T)) | 1, dst_skew);
}

// Every width of unit, at sizes from nothing to past a short step's. With a skew that differs, the
// members choose different units, or different kernels.
template <class T> static void check_short() {
    const size_t n = size_t(yonder_n_pes());
    for (const size_t part :
         {0, 1, 2, 3, 4, 8, 16, 63, 64, 65, 128, 129, 256, 512, 513, 1024, 2047})
        for (const size_t skew : {0, yonder_pe() % 4})
            check<T>(YONDER_WORLD, part * n, skew);
}

__global__ void gather_in_block(float *dst, const float *src, size_t count) {
    yonder_allgather(YONDER_WORLD, dst, src, count, YONDER_BLOCK);
}

__global__ void scatter_in_block(float *dst, const float *src, size_t count) {
    yonder_reduce_scatter(YONDER_WORLD, dst, src, count, YONDER_SUM, YONDER_BLOCK);
}

// The odd PEs' exchanges are planned on the GPU, and the others' on the host.
static void check_mixed_callers(size_t part) {
    float *const dst = reinterpret_cast<float *>(dst_block);
    float *const src = reinterpret_cast<float *>(src_block);
    const int n = yonder_n_pes(), is_odd = yonder_pe() % 2;
    const size_t whole = part * size_t(n), own = part * size_t(yonder_pe());
    const trial<float> world{YONDER_WORLD, dst, src};
    const auto gathered = [=] __device__(size_t i) { return pattern(int(i / part), i % part); };
    world.run(
        part, whole,
        [&] {
            if (is_odd)
                gather_in_block<<<1, 256>>>(dst, src, part);
            else
                yonder_allgather(YONDER_WORLD, dst, src, part, nullptr);
        },
        gathered);
    world.run(
        whole, part,
        [&] {
            if (is_odd)
                scatter_in_block<<<1, 256>>>(dst, src, part);
            else
                yonder_reduce_scatter(YONDER_WORLD, dst, src, part, YONDER_SUM, nullptr);
        },
        [=] __device__(size_t i) { return sum_of(n, own + i); });
    float *const to = is_odd ? reinterpret_cast<float *>(private_block) : dst;
    trial<float>{YONDER_WORLD, to, src}.run(
        part, whole, [&] { yonder_allgather(YONDER_WORLD, to, src, part, nullptr); }, gathered);
}

// Each call reads what the one before it wrote, and may be launched while that still runs.
static void check_chain() {
    constexpr int laps = 300;
    double *const own = reinterpret_cast<double *>(dst_block), *const copy = own + 1;
    double *const all = reinterpret_cast<double *>(src_block);
    const int n = yonder_n_pes();
    double wanted = yonder_pe() + 1;
    each<<<1, 1>>>(1, [=] __device__(size_t) { *own = wanted; });
    for (int lap = 0; lap < laps; lap++) {
        yonder_allgather(YONDER_WORLD, all, own, 1, nullptr);
        yonder_broadcast(YONDER_WORLD, copy, all, n, lap % n, nullptr);
        yonder_reduce_scatter(YONDER_WORLD, own, copy, 1, YONDER_SUM, nullptr);
        const double term = wanted;
        for (int rank = 1; rank < n; rank++)
            wanted += term;
    }
    each<<<1, 1>>>(1, [=] __device__(size_t) { EXPECT_EQ(*own, wanted); });
    FINISH_KERNELS();
}

// Sums that round: in rank order, and for bfloat16 only once.
template <class T> static void check_rounding(size_t bytes) {
    T *const dst = reinterpret_cast<T *>(dst_block), *const src = reinterpret_cast<T *>(src_block);
    const size_t count = bytes / sizeof(T);
    const auto term = [] __device__(int rank, size_t i) {
        return T(1.0F / float(3 + (rank * 7) + (i % 101)));
    };
    each<<<64, 256>>>(count, [=] __device__(size_t i) { src[i] = term(yonder_pe(), i); });
    yonder_allreduce(YONDER_WORLD, dst, src, count, YONDER_SUM, nullptr);
    each<<<64, 256>>>(count, [=] __device__(size_t i) {
        float sum = 0;
        for (int rank = 0; rank < yonder_n_pes(); rank++)
            sum = __fadd_rn(sum, float(term(rank, i)));
        EXPECT_EQ(float(dst[i]), float(T(sum)));
    });
    FINISH_KERNELS();
}

int main() {
    dst_block = static_cast<char *>(yonder_alloc(most_bytes + 64));
    src_block = static_cast<char *>(yonder_alloc(most_bytes + 64));
    EXPECT_CUDA(cudaMalloc(&private_block, most_bytes));
    const yonder_team reversed = yonder_team_split(YONDER_WORLD, 0, -yonder_pe());
    for (const yonder_team team : {yonder_team(YONDER_WORLD), reversed})
        for (const size_t bytes :
             {size_t(300) << 10, (size_t(1) << 20) - 64, size_t(1) << 20, most_bytes}) {
            check_long<float>(team, bytes, 0);
            check_long<float>(team, bytes, 1);
            check_long<double>(team, bytes, 0);
            check_long<__nv_bfloat16>(team, bytes, 0);
            check_long<int>(team, bytes, 0);
        }
    check_short<unsigned char>();
    check_short<__nv_bfloat16>();
    check_short<float>();
    check_short<double>();
    check_chain();
    for (const size_t part : {2, 1024, 4096, 16 << 10, 75 << 10, 128 << 10, 129 << 10})
        check_mixed_callers(part);
    for (const size_t bytes : {size_t(4104), size_t(12) << 10, size_t(300) << 10, most_bytes}) {
        check_rounding<float>(bytes);
        check_rounding<__nv_bfloat16>(bytes);
    }
    return pass();
}
