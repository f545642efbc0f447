/* Transforms as a user of cuFFT writes them. */
#include <cufft.h>
#include <stdio.h>
#include <stdlib.h>

extern "C" {
#include "../fft.h"
}

static problem chosen;
static void *in, *out;
static cufftHandle plan;

static void check(int status)
{
    if (status != 0) {
        fprintf(stderr, "bench: cuFFT or CUDA failed with %d\n", status);
        exit(EXIT_FAILURE);
    }
}

bool fft_prepare(const problem *wanted)
{
    chosen = *wanted;
    check(cudaMalloc(&in, bytes_of(wanted)));
    check(cudaMalloc(&out, bytes_of(wanted)));
    check(cudaMemcpy(in, wanted->input, bytes_of(wanted), cudaMemcpyHostToDevice));
    check(cufftPlan1d(&plan, (int)wanted->length, wanted->has_doubles ? CUFFT_Z2Z : CUFFT_C2C, (int)wanted->runs));
    return true;
}

void fft_run(int times)
{
    while (times-- > 0) {
        if (chosen.has_doubles)
            check(cufftExecZ2Z(plan, (cufftDoubleComplex *)in, (cufftDoubleComplex *)out, CUFFT_FORWARD));
        else
            check(cufftExecC2C(plan, (cufftComplex *)in, (cufftComplex *)out, CUFFT_FORWARD));
    }
    check(cudaDeviceSynchronize());
}

void fft_finish(void *output)
{
    check(cudaMemcpy(output, out, bytes_of(&chosen), cudaMemcpyDeviceToHost));
    cufftDestroy(plan);
    cudaFree(in);
    cudaFree(out);
}
