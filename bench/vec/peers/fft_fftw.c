/* Transforms as a user of FFTW writes them, with measured plans and a thread for each core that the process may use. */
#include "../fft.h"

#include <fftw3.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>

static const double planning_seconds = 0.4;

static struct problem chosen;
static void *in, *out;
static fftw_plan wide_plan;
static fftwf_plan plan;

bool fft_prepare(const struct problem *problem)
{
    cpu_set_t cores;
    if (sched_getaffinity(0, sizeof cores, &cores) != 0 || !fftw_init_threads() || !fftwf_init_threads())
        exit(EXIT_FAILURE);
    fftw_plan_with_nthreads(CPU_COUNT(&cores));
    fftwf_plan_with_nthreads(CPU_COUNT(&cores));
    fftw_set_timelimit(planning_seconds);
    fftwf_set_timelimit(planning_seconds);
    chosen = *problem;
    in = fftw_malloc(bytes_of(problem));
    out = fftw_malloc(bytes_of(problem));
    int length = (int)problem->length, runs = (int)problem->runs;
    if (problem->has_doubles)
        wide_plan =
            fftw_plan_many_dft(1, &length, runs, in, NULL, 1, length, out, NULL, 1, length, FFTW_FORWARD, FFTW_MEASURE);
    else
        plan = fftwf_plan_many_dft(1, &length, runs, in, NULL, 1, length, out, NULL, 1, length, FFTW_FORWARD,
                                   FFTW_MEASURE);
    memcpy(in, problem->input, bytes_of(problem));
    return true;
}

void fft_run(int times)
{
    while (times-- > 0) {
        if (chosen.has_doubles)
            fftw_execute(wide_plan);
        else
            fftwf_execute(plan);
    }
}

void fft_finish(void *output)
{
    memcpy(output, out, bytes_of(&chosen));
    if (chosen.has_doubles)
        fftw_destroy_plan(wide_plan);
    else
        fftwf_destroy_plan(plan);
    fftw_free(in);
    fftw_free(out);
}
