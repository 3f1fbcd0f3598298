// NVSHMEM's atomics, one at a time and under contention.
// REQUIRES: gpu
// LEVELS: O2
// RUN: %run -n 3 %program | grep -x 'all 3 PEs passed'
#include "Inputs/nvshmem-cases.h"

// A case's kind is one of these, with or without FETCHES.
enum { READ, SET, COMPARE, INC, ADD, AND, OR, XOR, FETCHES };

#define UPDATE(form, stem, T, kind) CASE(form, stem, T, kind, , c.dest<T>(), c.value<T>(), c.pe)
#define EXCHANGE(form, stem, T, kind)                                                              \
    CASE(form, stem, T, (kind) | FETCHES, c.keep<T>, c.dest<T>(), c.value<T>(), c.pe)

#define READING(form, name, T)                                                                     \
    CASE(form, name##_atomic_fetch, T, READ | FETCHES, c.keep<T>, c.dest<const T>(), c.pe)
#define WRITING(form, name, T)                                                                     \
    UPDATE(form, name##_atomic_set, T, SET)                                                        \
    EXCHANGE(form, name##_atomic_swap, T, SET)
#define COMPARING(form, name, T)                                                                   \
    CASE(form, name##_atomic_compare_swap, T, COMPARE | FETCHES, c.keep<T>, c.dest<T>(),           \
         c.compared<T>(), c.value<T>(), c.pe)
#define ADDING(form, name, T)                                                                      \
    CASE(form, name##_atomic_inc, T, INC, , c.dest<T>(), c.pe)                                     \
    CASE(form, name##_atomic_fetch_inc, T, INC | FETCHES, c.keep<T>, c.dest<T>(), c.pe)            \
    UPDATE(form, name##_atomic_add, T, ADD)                                                        \
    EXCHANGE(form, name##_atomic_fetch_add, T, ADD)
#define BITWISE(form, name, T)                                                                     \
    UPDATE(form, name##_atomic_and, T, AND)                                                        \
    UPDATE(form, name##_atomic_or, T, OR)                                                          \
    UPDATE(form, name##_atomic_xor, T, XOR)                                                        \
    EXCHANGE(form, name##_atomic_fetch_and, T, AND)                                                \
    EXCHANGE(form, name##_atomic_fetch_or, T, OR)                                                  \
    EXCHANGE(form, name##_atomic_fetch_xor, T, XOR)
#define ADDING_REALS(form, name, T)                                                                \
    NAMED_CASE(form, nvshmemx_##name##_atomic_add, T, ADD,                                         \
               nvshmemx_##name##_atomic_add(c.dest<T>(), c.value<T>(), c.pe))                      \
    NAMED_CASE(form, nvshmemx_##name##_atomic_fetch_add, T, ADD | FETCHES,                         \
               c.keep<T>(nvshmemx_##name##_atomic_fetch_add(c.dest<T>(), c.value<T>(), c.pe)))

READING(thread, int, int)
READING(thread, ptrdiff, ptrdiff_t)
READING(thread, float, float)
READING(thread, double, double)
WRITING(thread, uint32, uint32_t)
WRITING(thread, longlong, long long)
WRITING(thread, float, float)
UPDATE(thread, double_atomic_set, double, SET)
#ifdef __YONDER__ // NVIDIA's converts the old bits to a number.
EXCHANGE(thread, double_atomic_swap, double, SET)
#endif
COMPARING(thread, int32, int32_t)
COMPARING(thread, ulong, unsigned long)
COMPARING(thread, size, size_t)
ADDING(thread, int, int)
ADDING(thread, uint, unsigned)
ADDING(thread, long, long)
ADDING(thread, uint64, uint64_t)
BITWISE(thread, int32, int32_t)
BITWISE(thread, ulonglong, unsigned long long)
COMPARING(thread, int64, int64_t)
#if HAS_NEWER_CALLS
ADDING_REALS(thread, half, __half)
ADDING_REALS(thread, float, float)
ADDING_REALS(thread, double, double)
#endif

#ifdef __YONDER__
// NVIDIA's kernels lack the first three, and change only 32 bits in the other two.
READING(thread, half, __half)
WRITING(thread, half, __half)
ADDING(thread, int64, int64_t)
ADDING(thread, ulong, unsigned long)
WRITING(thread, long, long)

// Its host forms only print an error.
#define REAL(name, T) READING(host, name, T) WRITING(host, name, T) ADDING_REALS(host, name, T)
#define INTEGER(name, T)                                                                           \
    READING(host, name, T) WRITING(host, name, T) COMPARING(host, name, T) ADDING(host, name, T)
#define BITS(name, T) INTEGER(name, T) BITWISE(host, name, T)
REAL(half, __half)
REAL(float, float)
REAL(double, double)
INTEGER(int, int)
INTEGER(long, long)
INTEGER(longlong, long long)
INTEGER(size, size_t)
INTEGER(ptrdiff, ptrdiff_t)
BITS(uint, unsigned)
BITS(ulong, unsigned long)
BITS(ulonglong, unsigned long long)
BITS(int32, int32_t)
BITS(int64, int64_t)
BITS(uint32, uint32_t)
BITS(uint64, uint64_t)
#endif

static long long model(int kind, long long before, long long operand, bool is_equal) {
    switch (kind & ~FETCHES) {
    case SET:
        return operand;
    case COMPARE:
        return is_equal ? operand : before;
    case INC:
        return before + 1;
    case ADD:
        return before + operand;
    case AND:
        return before & operand;
    case OR:
        return before | operand;
    case XOR:
        return before ^ operand;
    default:
        return before;
    }
}

// `first` is in PE 0's cell. The cell is the second of its buffer, so that it has two neighbours.
static void check(const Case &test, char *cells, char *result, int distance, long long first,
                  bool is_equal) {
    const Type &type = test.type;
    const auto before = [&](int pe) {
        return type.is_integer ? first + (0x100000000 * pe) : pe + 9;
    };
    const auto operand = [&](int pe) { return (type.is_integer ? 0x0123456789abcde0 : -20) + pe; };
    const int me = nvshmem_my_pe();
    Call call = {};
    call.to = cells + type.bytes;
    call.result = result;
    call.pe = pe_after(distance);
    call.value_bits = type.bits_of(operand(me));
    // Unequal values differ only in the top bit.
    call.compared_bits =
        type.bits_of(before(call.pe)) ^ (uint64_t(!is_equal) << (type.bytes * 8 - 1));
    step("%s%s at PE %d", test.name, test.is_kernel() ? "" : " from the host", call.pe);

    Image image;
    image.set(1, type.bytes, type.bits_of(before(me)));
    image.write(cells);
    clear(result, sizeof(uint64_t));
    nvshmem_barrier_all();
    test.run(call);
    if (test.kind & FETCHES)
        EXPECT_EQ(load(static_cast<uint64_t *>(call.result)), type.bits_of(before(call.pe)));
    test.quiet();
    finish();
    nvshmem_sync_all();
    const long long after = model(test.kind, before(me), operand(pe_after(-distance)), is_equal);
    image.set(1, type.bytes, type.bits_of(after));
    image.expect_in(cells);
}

constexpr int contenders = 64;

struct Contended {
    int tickets, holders[most_pes * contenders];
    unsigned compared;
    uint64_t swapped, displaced, toggled;
    __half halves[2];
    float single;
    double twice;
};

// All threads of all PEs meet at one PE.
__global__ void contend(Contended *at, int pe) {
    const unsigned thread = (blockIdx.x * blockDim.x) + threadIdx.x;
    nvshmem_int_atomic_inc(&at->holders[nvshmem_int_atomic_fetch_inc(&at->tickets, pe)], pe);
    const uint64_t own = (nvshmem_my_pe() * contenders) + thread + 1;
    nvshmem_uint64_atomic_add(&at->displaced, nvshmem_uint64_atomic_swap(&at->swapped, own, pe),
                              pe);
    nvshmem_uint64_atomic_xor(&at->toggled, 1ULL << thread, pe);
#if HAS_NEWER_CALLS
    nvshmemx_half_atomic_add(&at->halves[thread % 2], __float2half(0.5F), pe);
    nvshmemx_float_atomic_add(&at->single, 0.25F, pe);
    nvshmemx_double_atomic_fetch_add(&at->twice, 0.125, pe);
#endif
    if (threadIdx.x >= 2)
        return;
    for (unsigned guess = 0;;) {
        const unsigned found =
            nvshmem_uint_atomic_compare_swap(&at->compared, guess, guess + 1, pe);
        if (found == guess)
            break;
        guess = found;
    }
}

static void check_contention() {
    step("atomics under contention");
    Contended *const cells = symmetric<Contended>(1);
    const int pes = nvshmem_n_pes();
    contend<<<2, contenders / 2, 0, stream>>>(cells, pes - 1);
    nvshmemx_barrier_all_on_stream(stream);
    const Contended found = load(cells);
    if (nvshmem_my_pe() != pes - 1)
        return;
    const int threads = pes * contenders;
    EXPECT_EQ(found.tickets, threads);
    for (int ticket = 0; ticket < threads; ticket++)
        EXPECT_EQ(found.holders[ticket], 1);
    EXPECT_EQ(found.compared, 4 * pes);
    EXPECT_EQ(found.swapped + found.displaced, threads * (threads + 1) / 2);
    EXPECT_EQ(found.toggled, pes % 2 ? UINT64_MAX : 0);
#if HAS_NEWER_CALLS
    EXPECT_EQ(__half2float(found.halves[0]) * 4, threads);
    EXPECT_EQ(__half2float(found.halves[1]) * 4, threads);
    EXPECT_EQ(found.single * 4, threads);
    EXPECT_EQ(found.twice * 8, threads);
#endif
}

int main() {
    start();
    char *const cells = symmetric<char>(Image::size);
    char *const result = symmetric<char>(sizeof(uint64_t));
    for_each_case([&](const Case &test) {
        check(test, cells, result, 1, 0x1c3a5f0e6d2b4987, true);
        check(test, cells, result, 0, 0x1c3a5f0e6d2b4987, false);
        check(test, cells, result, -1, -0x5a00000000000001, false); // Adding carries.
    });
    check_contention();
    return pass();
}
