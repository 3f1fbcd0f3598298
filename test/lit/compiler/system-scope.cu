// One GPU cannot reveal a missing .sys, so the PTX must.
// RUN: %yonder-cc -O2 --emit=ptx %s | FileCheck %s
#include <yonder.h>

// CHECK-LABEL: .entry barrier
// CHECK: bar.sync
// CHECK-DAG: fence.acq_rel.sys
// CHECK-DAG: st.relaxed.sys.global.b64
// CHECK-DAG: ld.acquire.sys.global.b64
// CHECK-DAG: bar.sync
extern "C" __global__ void barrier() { yonder_barrier(YONDER_WORLD, YONDER_BLOCK); }

// Constant tags leave the arithmetic of one type.
// CHECK-LABEL: .entry sum
// CHECK-NOT: {{f64|f16|mul.f32|.local}}
// CHECK: add.f32
// CHECK-NOT: {{f64|f16|mul.f32|.local}}
extern "C" __global__ void sum(float *x) {
    yonder_allreduce(YONDER_WORLD, x, x, 1, YONDER_SUM, YONDER_BLOCK);
}

// CHECK-LABEL: .entry loose_sum
// CHECK-DAG: st.relaxed.sys.global.b64
// CHECK-DAG: ld.relaxed.sys.global.b64
extern "C" __global__ void loose_sum(float *x) {
    yonder_core_loose_allreduce(YONDER_WORLD, x, x, 1, YONDER_FLOAT32, YONDER_SUM, YONDER_BLOCK,
                                "");
}

// CHECK-LABEL: .entry relaxed_add
// CHECK-NOT: fence.sc
// CHECK: atom.relaxed.sys.global.add.f32
extern "C" __global__ void relaxed_add(float *x, int pe) { atomicAdd(&x[0] [[pe]], 1); }

// CHECK-LABEL: .entry ordered_or
// CHECK: fence.sc.sys
// CHECK: atom.relaxed.sys.global.or.b32
// CHECK: fence.acq_rel.sys
extern "C" __global__ void ordered_or(unsigned *x, int pe) {
    __atomic_fetch_or(&x[0] [[pe]], 1, __ATOMIC_SEQ_CST);
}

// CHECK-LABEL: .entry swap
// CHECK: atom.relaxed.sys{{.*}}.cas.b32
extern "C" __global__ void swap(int *x, int pe) { atomicCAS(&x[0] [[pe]], 1, 2); }

// CHECK-LABEL: .entry local_add
// CHECK-NOT: .sys.global.add
// CHECK: ret;
extern "C" __global__ void local_add(float *x) { atomicAdd(x, 1); }

// CHECK-LABEL: .entry halo_after_barrier
// CHECK-NOT: ld.global.nc
extern "C" __global__ void halo_after_barrier(float *__restrict__ out,
                                              const float *__restrict__ halo) {
    yonder_barrier(YONDER_WORLD, YONDER_BLOCK);
    *out = *halo;
}

// CHECK-LABEL: .entry halo_without_barrier
// CHECK: ld.global.nc
extern "C" __global__ void halo_without_barrier(float *__restrict__ out,
                                                const float *__restrict__ halo) {
    *out = halo[yonder_pe()];
}

// CHECK-LABEL: .entry signal_add
// CHECK: fence.acq_rel.sys
// CHECK: atom.relaxed.sys.global.add.u64
extern "C" __global__ void signal_add(uint64_t *flag, int pe) {
    yonder_signal(flag, 1, YONDER_ADD, pe);
}

// CHECK-LABEL: .entry wait_for
// CHECK: ld.acquire.sys{{.*}}.b32
extern "C" __global__ void wait_for(int *flag) { yonder_wait(flag, YONDER_GT, 0); }

// CHECK-LABEL: .entry fence_then_quiet
// CHECK: fence.acq_rel.sys
// CHECK: fence.sc.sys
extern "C" __global__ void fence_then_quiet() {
    yonder_fence();
    yonder_quiet();
}

// CHECK-LABEL: .entry signal_set
// CHECK: fence.acq_rel.sys
// CHECK: st.relaxed.sys{{.*}}.b64
extern "C" __global__ void signal_set(uint64_t *flag, int pe) {
    yonder_signal(flag, 1, YONDER_SET, pe);
}

// CHECK-LABEL: .entry test_any
// CHECK: ld.acquire.sys{{.*}}.b16
extern "C" __global__ void test_any(short *flags, size_t *found) {
    *found = yonder_test_any(flags, 5, nullptr, YONDER_NE, 0);
}

// CHECK-LABEL: .entry sync_with
// CHECK: fence.acq_rel.sys
// CHECK: st.relaxed.sys.global.b64
// CHECK: ld.acquire.sys.global.b64
extern "C" __global__ void sync_with(int pe) { yonder_sync_with(&pe, 1); }
