// NVSHMEM's atomics are relaxed atomics on a remote index, so their test leaves a loop.
// RUN: %yonder-cc -O2 -arch=sm_90 --explain --side=device %s | FileCheck %s
// RUN: %yonder-cc -O2 -arch=sm_90 --emit=ptx %s | FileCheck %s --check-prefix=PTX
#include <nvshmem.h>
#include <nvshmemx.h>

// PTX-LABEL: .entry draw_tickets
// PTX: atom.relaxed.sys.global.add.u32
extern "C" __global__ void draw_tickets(int *tickets, int *counters, int n, int pe) {
    for (int i = 0; i < n; i++)
        // CHECK: nvshmem-atomics.cu:[[@LINE+2]]:{{[0-9]+}}: atomic{{.*}} of 4 bytes
        // CHECK: mapped: {{.*}}with the test and the peer's offset outside the loop
        tickets[i] = nvshmem_int_atomic_fetch_inc(counters + i, pe);
}

// PTX-LABEL: .entry add_a_half
// PTX: {{atom|red}}.relaxed.sys.global.add.noftz.f16
extern "C" __global__ void add_a_half(half *sum, half part, int pe) {
    nvshmemx_half_atomic_add(sum, part, pe);
}

// PTX-LABEL: .entry poll
// PTX: ld.relaxed.sys.global
extern "C" __global__ void poll(const long *flag, int pe) {
    while (!nvshmem_long_atomic_fetch(flag, pe))
        ;
}

// The compiler keeps plain accesses on their side of an atomic.
// PTX-LABEL: .entry read_after_poll
// PTX: ld.global
// PTX: ld.relaxed.sys.global
// PTX: ld.global
extern "C" __global__ void read_after_poll(const int *flag, int *data, int pe) {
    const int before = *data;
    while (!nvshmem_int_atomic_fetch(flag, pe))
        ;
    *data -= before;
}
