// A store of part of a computed number keeps its bits, and a scoped minimum its lack of sign.
// REQUIRES: gpu
// RUN: %launch -n 2 %program | grep -x 'all 2 PEs passed'
#include "Inputs/expect.h"

#include <cuda_bf16.h>
#include <cuda_fp16.h>

struct __attribute__((packed)) Packed {
    char tag;
    double wide;
    float narrow;
    unsigned short halves[3];
    unsigned rotated;
    void *address;
    unsigned __int128 pair;
};

struct Results {
    Packed stored, returned;
    int low_word;
    unsigned short low_half;
    unsigned char low_bytes[2];
    unsigned long long least;
};

__symmetric Results own, sent;

static __host__ __device__ __attribute__((noinline)) Packed product(double x, float y) {
    return {1, x * x, y * y, {}, 0, nullptr, 0};
}

static __host__ __device__ __attribute__((always_inline)) void fill(Results *to, double x,
                                                                    float y) {
    to->stored.wide = x * 3;
    to->stored.narrow = y * 3;
    to->stored.halves[0] = __half_as_ushort(__float2half(y));
    to->stored.halves[1] = __bfloat16_as_ushort(__float2bfloat16(y));
    to->stored.halves[2] = x > 1 ? __half_as_ushort(__float2half(y * 2)) : 1;
    to->stored.rotated = __builtin_rotateleft32(__builtin_bit_cast(unsigned, y * 9), 16);
    to->stored.address = __builtin_bit_cast(void *, x * 9);
    to->stored.pair = (unsigned __int128)__builtin_bit_cast(unsigned long, x * 11) << 64;
    to->returned = product(x, y);
    to->low_word = (int)__builtin_bit_cast(long, x * 5);
    to->low_half = (unsigned short)__builtin_bit_cast(int, y * 5);
    to->low_bytes[0] = (unsigned char)__builtin_bit_cast(long, x * 7);
    to->low_bytes[1] = (unsigned char)__builtin_bit_cast(short, (_Float16)y);
}

__global__ void compute(double x, float y) {
    fill(&own, x, y);
    fill(&sent [[next_pe()]], x, y);
    own.least = ~0ULL;
    atomicMin_system(&own.least, 5);
}

static void expect_like(const Results &got, const Results &wanted) {
    EXPECT(!memcmp(&got, &wanted, offsetof(Results, least)));
}

int main() {
    static Results wanted;
    fill(&wanted, 1.1, 2.3F);
    compute<<<1, 1>>>(1.1, 2.3F);
    FINISH_KERNELS();
    yonder_barrier(YONDER_WORLD);
    Results got[2];
    yonder_get(&got[0], &own, 1, yonder_pe());
    yonder_get(&got[1], &sent, 1, yonder_pe());
    expect_like(got[0], wanted);
    expect_like(got[1], wanted);
    EXPECT_EQ(got[0].least, 5);
    return pass();
}
