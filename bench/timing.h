/* Repeats a measurement, and prints its median and range. */
#ifndef BENCH_TIMING_H
#define BENCH_TIMING_H

#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <yonder.h>

#ifndef SAMPLES
#define SAMPLES 9
#endif

static inline double now_us(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return ((double)now.tv_sec * 1e6) + ((double)now.tv_nsec * 1e-3);
}

static inline int by_value(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Sorts the samples. */
static inline double median(double *samples) {
    qsort(samples, SAMPLES, sizeof *samples, by_value);
    return samples[SAMPLES / 2];
}

#ifdef __CUDA__
static inline void finish_kernels(void) {
    if (cudaGetLastError() != cudaSuccess || cudaDeviceSynchronize() != cudaSuccess)
        yonder_abort(1);
}
#endif

/* The mean time of one operation. `run` does it `repeats` times and returns when it is done. */
static inline double sample_once(void (*run)(int repeats), int repeats) {
    yonder_barrier(YONDER_WORLD);
    const double start_us = now_us();
    run(repeats);
    return (now_us() - start_us) / repeats;
}

/* Replaces each sample by the slowest PE's, and leaves them sorted. */
static inline double median_of_slowest(double *samples) {
    yonder_allreduce(YONDER_WORLD, samples, samples, SAMPLES, YONDER_MAX);
    return median(samples);
}

/* Warms up, fills `samples`, and returns their median. */
static inline double sample(void (*run)(int repeats), int repeats, double *samples) {
    run(repeats);
    for (int i = 0; i < SAMPLES; i++)
        samples[i] = sample_once(run, repeats);
    return median_of_slowest(samples);
}

static inline void measure(const char *name, void (*run)(int repeats), int repeats) {
    double samples[SAMPLES];
    const double middle = sample(run, repeats, samples);
    if (yonder_pe() == 0)
        printf("%-36s %d PEs %9.3f us  (%.3f to %.3f)\n", name, yonder_n_pes(), middle, samples[0],
               samples[SAMPLES - 1]);
}

#endif
