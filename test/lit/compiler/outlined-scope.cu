// The scope and order of the primitives in the runtime's functions that are not inlined.
// RUN: %yonder-cc -O2 --emit=ptx %s -o %t.ptx
// DEFINE: %{body} = awk -v name=$name '/^\.func/ { on = $0 ~ name "[_a-z]*\\(" } on' %t.ptx
// RUN: name=round_run_outlined; %{body} | FileCheck %s --check-prefix ROUND --implicit-check-not=.gpu
// RUN: name=send_headers; %{body} | FileCheck %s --check-prefix HEADER
// RUN: name=grid_sync; %{body} | FileCheck %s --check-prefix GRID
// RUN: name=grid_share; %{body} | FileCheck %s --check-prefix SHARE
// RUN: name=copy_shared; %{body} | FileCheck %s --check-prefix COPY
// RUN: name=rows_combine; %{body} | FileCheck %s --check-prefix ROWS
// RUN: name=network_quiet; %{body} | FileCheck %s --check-prefix RING
// RUN: name=gpu_serve; %{body} | FileCheck %s --check-prefix SERVE
// RUN: name=fault_hand_over; %{body} | FileCheck %s --check-prefix FAULT
#include <yonder.h>

// ROUND-DAG: fence.acq_rel.sys
// ROUND-DAG: st.relaxed.sys.global.b64
// ROUND-DAG: ld.acquire.sys.global.b64
// ROUND-DAG: ld.relaxed.sys.global.b64
// HEADER: st.relaxed.sys.global.b64

// Only this GPU's blocks take part.
// GRID: bar.sync
// GRID-DAG: atom.release.gpu.add.u32
// GRID-DAG: ld.acquire.gpu.u32
// GRID-DAG: bar.sync
// SHARE-DAG: atom.acquire.gpu.global.exch.b32
// SHARE-DAG: st.release.gpu.global.b32

// Four 16-byte loads are on their way before the first store.
// COPY: ld.v{{4.b32|2.b64}}
// COPY-NOT: {{st\.}}
// COPY: ld.v{{4.b32|2.b64}}
// COPY-NOT: {{st\.}}
// COPY: ld.v{{4.b32|2.b64}}
// COPY-NOT: {{st\.}}
// COPY: ld.v{{4.b32|2.b64}}
// COPY: st.v{{4.b32|2.b64}}
// ROWS-DAG: ld.v{{4.b32|2.b64}}
// ROWS-DAG: st.v{{4.b32|2.b64}}

// The host is at the other end of these.
// RING: ld.acquire.sys{{.*}}.b32
// RING: fence.acq_rel.sys
// RING: st.relaxed.sys{{.*}}.b32
// SERVE-DAG: atom.acquire.gpu.global.exch.b32
// SERVE-DAG: ld.acquire.sys.global.b64
// SERVE-DAG: fence.acq_rel.sys
// SERVE-DAG: st.release.gpu.global.b32
// FAULT: fence.acq_rel.sys
// FAULT: st.relaxed.sys.global.b64
__global__ void kernel(float *x, int count, yonder_team team, uint64_t *flag) {
    yonder_allreduce(team, x, x, count, YONDER_SUM, YONDER_GRID);
    *x = float(yonder_wait(flag, YONDER_GT, 0, YONDER_GRID));
}
