/* What the GPU back ends and their built-ins agree on. This is both C and OpenCL C. */
#ifndef ANYCL_BUILTINS_GPU_OPTIONS_H
#define ANYCL_BUILTINS_GPU_OPTIONS_H

enum gpu_option {
    GPU_CORRECT_DIVIDE_SQRT = 1 << 0, /* -cl-fp32-correctly-rounded-divide-sqrt */
    GPU_FLUSH_DENORMALS = 1 << 1,     /* -cl-denorms-are-zero */
    GPU_NARROW_ARITHMETIC = 1 << 2    /* the image may use instructions for halves and for dot products of bytes */
};

/* __anycl_collective_memory() has room for this many values of 8 bytes. */
enum { GPU_LARGEST_GROUP = 1024 };

#ifdef __OPENCL_C_VERSION__
/* The back end defines this as a constant. */
__attribute__((const)) uint __anycl_options(void);

#define HAS_OPTION(option) ((__anycl_options() & (option)) != 0)
#endif

#endif
