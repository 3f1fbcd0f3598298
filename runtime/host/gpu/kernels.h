/* Loads and launches the kernels of device/kernels.c and device/collective_kernels.c. */
#ifndef GPU_KERNELS_H
#define GPU_KERNELS_H

#include <yonder/types.h>

enum kernel {
    KERNEL_TRANSFER,
    KERNEL_STORE,
    KERNEL_BOX,
    KERNEL_PUT_SIGNAL,
    KERNEL_WAIT,
    KERNEL_FENCE,
    KERNEL_QUIET,
    KERNEL_SYNC,
    KERNEL_BARRIER,
    KERNEL_ALLREDUCE,
    KERNEL_EXCHANGE,
    KERNEL_SHORT_COPY,
    KERNEL_SHORT_REDUCE,
    KERNEL_STEP,
    KERNEL_DIRECT,
    KERNEL_BEGIN,
    KERNEL_MOVE,
    KERNEL_PULL,
    KERNEL_CHECK,
    KERNEL_STATS,
    KERNEL_SERVICE,
    KERNEL_COUNT
};

struct kernel_size {
    unsigned blocks;
    unsigned threads;
};

/* Gives the address of the kernels' own yonder_device_module. */
yonder_status kernels_open(void **device_module);
/* Clears that, as a fresh module would have it. */
void kernels_close(void);

void kernel_launch(enum kernel kernel, struct kernel_size size, yonder_stream stream,
                   void **arguments, yonder_site site);

#endif
