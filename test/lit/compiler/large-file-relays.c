// In a large file, slow loads and stores go through relays, and faults still name their own lines.
// DEFINE: %{large} = -Xclang -mllvm -Xclang -yonder-large-file=0 -fverify-intermediate-code
// RUN: %yonder-cc -O2 %{large} --emit=lowered %s | FileCheck %s
// RUN: %yonder-cc -O0 %{large} --emit=lowered %s | FileCheck %s --check-prefix EACH
// RUN: %yonder-cc -O2 --emit=lowered %s | not grep yonder.relay
// RUN: for level in -O0 -O2; do \
// RUN:   %yonder-cc $level %{large} %s -o %t && not %launch -n 1 %t 2>&1 | FileCheck %s --check-prefix FAULT || exit; \
// RUN: done
#include <yonder.h>

// CHECK-LABEL: define {{.*}} @independent(
// CHECK: yonder.slow:
// CHECK-NOT: call
// CHECK: call void @yonder.relay.batch(
// CHECK-NOT: call
// CHECK: ret float
// EACH-LABEL: define {{.*}} @independent(
// EACH: call void @yonder.relay.store.float(
// EACH-COUNT-2: call float @yonder.relay.load.float(
__attribute__((noinline)) float independent(float *a, float *b, int p, int q) {
    a[0] [[p]] = 1;
    const float first = b[20] [[p]];
    // FAULT: large-file-relays.c:[[#@LINE + 1]]
    return first + b[40] [[q]];
}

// CHECK-LABEL: define {{.*}} @dependent(
// CHECK: call i32 @yonder.relay.load.i32(
// CHECK: call void @yonder.relay.stores(
void dependent(int *a, int p) {
    a[20] [[p]] = a[0] [[p]];
    a[40] [[p]] = 1;
}

// CHECK-LABEL: define {{.*}} @separated(
// CHECK: call void @yonder.relay.store.i32(
// CHECK: store i32 2
// CHECK: call void @yonder.relay.store.i32(
void separated(int *a, int *plain, int p) {
    a[0] [[p]] = 1;
    *plain = 2;
    a[20] [[p]] = 3;
}

// CHECK-LABEL: define {{.*}} @chosen(
// CHECK: call i64 @__yonder_load(
int chosen(int *a, int *plain, int p) { return *(p ? &a[0] [[p]] : plain); }

int main(void) {
    float *const cells = yonder_alloc(1024);
    return (int)independent(cells, cells, 0, yonder_n_pes());
}
