// CUDA's scoped atomics on ordinary memory keep their scope and their sign.
// RUN: %yonder-cc -O2 -g --emit=ptx %s | FileCheck %s
#include <yonder.h>

// CHECK-LABEL: .entry remote
// CHECK-DAG: atom.relaxed.sys.global.add.u32
// CHECK-DAG: atom.relaxed.sys.global.min.u32
extern "C" __global__ void remote(int *x, unsigned *y, int pe) {
    atomicAdd_system(&x[0] [[pe]], 1);
    atomicMin_system(&y[0] [[pe]], 1);
}

// CHECK-LABEL: .entry ordinary
// CHECK: atom.sys.add.{{[su]}}32
// CHECK: atom.sys.min.s32
// CHECK: atom.sys.min.u32
// CHECK: atom.cta.max.u32
// CHECK: atom.sys.max.u64
// CHECK: atom.cta.min.u64
extern "C" __global__ void ordinary(int *x, unsigned *y, unsigned long long *z) {
    atomicAdd_system(x, 1);
    atomicMin_system(x, 2);
    atomicMin_system(y, 3);
    atomicMax_block(y, 4);
    atomicMax_system(z, 5);
    atomicMin_block(z, 6);
}
