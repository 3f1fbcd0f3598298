// The bulk copy engine is used where the GPU has one, and only a file that lends looks for a loan.
// RUN: %yonder-cc -O2 -arch=sm_90 --emit=ptx %s -DLENDS | FileCheck %s --check-prefixes CHECK,LENDS
// RUN: %yonder-cc -O2 -arch=sm_90 --emit=ptx %s | FileCheck %s --check-prefixes CHECK,PLAIN
// RUN: %yonder-cc -O0 -arch=sm_90 -c %s -DLENDS -o %t.o
// RUN: for level in 0 2; do %yonder-cc -O$level -arch=sm_80 --emit=ptx %s -DLENDS \
// RUN:   | not grep -E 'async|mbarrier' || exit; done
//
// Relocatable code may be called from a file that lends.
// RUN: for flag in -fgpu-rdc -rdc=true; do %yonder-cc -O2 -arch=sm_90 $flag --emit=ptx %s \
// RUN:   | grep 'wait_group.read' || exit; done
#include <yonder.h>

// CHECK-LABEL: .entry from_shared
// CHECK: fence.proxy.async
// CHECK: cp.async.bulk.global.shared::cta
// CHECK: cp.async.bulk.wait_group 0
extern "C" __global__ void from_shared(float *x, int pe) {
    __shared__ float tile[1024];
    tile[threadIdx.x] = 1;
    yonder_put(x, tile, 1024, pe);
}

// CHECK-LABEL: .entry from_global
// PLAIN-NOT: {{async|\.shared}}
// LENDS: atom.acq_rel.cta.shared.cas.b64
// LENDS: cp.async.bulk.wait_group.read 0
extern "C" __global__ void from_global(float *x, int count, int pe) {
#ifdef LENDS
    __shared__ char buffer[32 << 10];
    yonder_lend_shared(buffer, sizeof buffer);
#endif
    yonder_put_nbi(x, x, count, pe);
    yonder_flush();
}

// CHECK-LABEL: .entry release
// LENDS: cp.async.bulk.wait_group 0
// PLAIN-NOT: async
// CHECK: fence.acq_rel.sys
extern "C" __global__ void release(int *flag, int pe) {
    __atomic_store_n(&flag[0] [[pe]], 1, __ATOMIC_RELEASE);
}
