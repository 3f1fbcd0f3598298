/* For the files of the runtime's own kernels, which are compiled for a known KERNEL_ARCH. */
#ifndef DEVICE_KERNEL_H
#define DEVICE_KERNEL_H

#include "common/primitives.h"

#define KERNEL __attribute__((nvptx_kernel, visibility("protected")))

/* From sm_90 on, a kernel that host/gpu/kernels.c marks as early is launched while the one before
 * it in the stream still runs. Until this returns, it may read only its arguments and
 * constant memory. */
INLINE void kernel_await_turn(void) {
#if KERNEL_ARCH >= 90
    __asm__ volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

/* Lets the next kernel take its place on the GPU, if that is an early one. */
INLINE void kernel_admit_next(void) {
#if KERNEL_ARCH >= 90
    __asm__ volatile("griddepcontrol.launch_dependents;" ::: "memory");
#endif
}

INLINE void kernel_take_turn(void) {
    kernel_await_turn();
    kernel_admit_next();
}

#endif
