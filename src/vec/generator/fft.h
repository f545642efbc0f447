/* Sizes that the kernels of kernels/fft and their plans must agree on. */
#ifndef ANYCL_VEC_GENERATOR_FFT_H
#define ANYCL_VEC_GENERATOR_FFT_H

enum {
    FFT_MOST_PASSES = 12,
    CPU_VECTOR_BYTES = 32,
    CPU_WIDE_VECTOR_BYTES = 64,
    CPU_MOST_POINTS = 1024,
    CPU_GREATEST_RADIX = 61,
    GPU_GREATEST_RADIX = 13,
    GPU_TILE_BYTES = 32768, /* the least local memory that OpenCL allows */
    GPU_TILE_POINTS = 4096, /* for powers of two */
    GPU_FINE_BITS = 10
};

#endif
