// A very light kernel that loads remotely can fill the GPU, unless that would make the program's
// own functions spill.
// RUN: %yonder-cc -O2 --emit=ptx %s | FileCheck %s --check-prefixes CHECK,LIGHT
// RUN: %yonder-cc -O2 --emit=ptx %s -DPOINTER | FileCheck %s --check-prefixes CHECK,FULL
#include <yonder.h>

// CHECK-LABEL: .entry fetch
// LIGHT: .maxnreg 32
// FULL: .maxnreg 64
extern "C" __global__ void fetch(float *x, int pe) { x[threadIdx.x] = x[threadIdx.x] [[pe]]; }

// CHECK-LABEL: .entry meet
// CHECK: .maxnreg 64
extern "C" __global__ void meet() { yonder_barrier(YONDER_WORLD); }

#ifdef POINTER
static __device__ int own() { return 1; }
__device__ int (*pointer)() = own;
#endif
