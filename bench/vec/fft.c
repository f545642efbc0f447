/* Times a library's transforms, and checks some bins of each against their sums. It prints a line for each: the table,
 * the item and the least time in milliseconds, which is left out after a wrong result.
 *
 *     bench-vec-fft ELEMENTS [LENGTH...]
 *
 * Each length is transformed in as many runs as fit in ELEMENTS, and at least one. */
#include "fft.h"
#include "timing.h"

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { LEAST_ROUNDS = 3, MILLISECONDS_PER_ITEM = 60, CHECKED_BINS = 2, LARGE = 1 << 24 };

static const size_t lengths[] = {16,  64,   256,  1024,  4096,    16384, 65536, 262144, 1048576, 60,
                                 360, 1000, 6561, 44100, 1000000, 17,    101,   1009,   10007,   100003};

/* For a GPU. */
static const size_t more_lengths[] = {32,     128,    512,     2048,    8192,    32768,
                                      131072, 524288, 2097152, 4194304, 8388608, LARGE};

static const char *table_of(size_t length)
{
    if ((length & (length - 1)) == 0)
        return "powers";
    for (size_t factor = 2; factor * factor <= length; factor++) {
        if (length % factor == 0)
            return "smooth";
    }
    return "primes";
}

static double real_at(const struct problem *problem, const void *reals, size_t index)
{
    return problem->has_doubles ? ((const double *)reals)[index] : ((const float *)reals)[index];
}

static bool is_right(const struct problem *problem, const void *output)
{
    size_t length = problem->length, first = (problem->runs - 1) * length;
    for (size_t bin = 1, checked = 0; checked < CHECKED_BINS; checked++, bin = (bin + length * 5 / 7) % length) {
        double re = 0, im = 0, cosine = 1, sine = 0, angle = -2 * M_PI * (double)bin / (double)length,
               step_cosine = cos(angle), step_sine = sin(angle);
        for (size_t j = first; j < first + length; j++) {
            double x = real_at(problem, problem->input, 2 * j), y = real_at(problem, problem->input, 2 * j + 1),
                   old = cosine;
            re += x * cosine - y * sine;
            im += x * sine + y * cosine;
            cosine = old * step_cosine - sine * step_sine;
            sine = old * step_sine + sine * step_cosine;
        }
        double error = hypot(real_at(problem, output, 2 * (first + bin)) - re,
                             real_at(problem, output, 2 * (first + bin) + 1) - im);
        if (!(error < (problem->has_doubles ? 1e-7 : 1e-4) * sqrt((double)length)))
            return false;
    }
    return true;
}

/* A round has enough transforms to last a millisecond. */
static double time_transform(void)
{
    fft_run(1);
    double start = milliseconds_now();
    fft_run(1);
    int times = (int)fmin(1 + 1 / (milliseconds_now() - start), 1000);
    double least = INFINITY, end = milliseconds_now() + MILLISECONDS_PER_ITEM;
    for (int round = 0; round < LEAST_ROUNDS || milliseconds_now() < end; round++) {
        start = milliseconds_now();
        fft_run(times);
        least = fmin(least, (milliseconds_now() - start) / times);
    }
    return least;
}

static void measure(bool has_doubles, size_t length, size_t elements)
{
    struct problem problem = {has_doubles, length, elements > length ? elements / length : 1, NULL};
    void *input = malloc(bytes_of(&problem)), *output = malloc(bytes_of(&problem));
    if (!input || !output)
        exit(EXIT_FAILURE);
    uint64_t state = 1;
    for (size_t i = 0; i < 2 * length * problem.runs; i++) {
        state = state * 6364136223846793005U + 1442695040888963407U;
        if (has_doubles)
            ((double *)input)[i] = (int32_t)(state >> 32) * 0x1p-31;
        else
            ((float *)input)[i] = (float)(int32_t)(state >> 32) * 0x1p-31F;
    }
    problem.input = input;
    if (fft_prepare(&problem)) {
        double time = time_transform();
        fft_finish(output);
        printf("%s\t%zu x %zu %s\t", table_of(length), problem.runs, length, has_doubles ? "doubles" : "floats");
        if (is_right(&problem, output))
            printf("%.6f", time);
        putchar('\n');
    }
    free(input);
    free(output);
}

int main(int argc, char **argv)
{
    setvbuf(stdout, NULL, _IOLBF, BUFSIZ);
    size_t elements = argc > 1 ? strtoul(argv[1], NULL, 10) : 1;
    for (int has_doubles = 0; has_doubles < 2; has_doubles++) {
        for (int index = 2; index < argc; index++)
            measure(has_doubles, strtoul(argv[index], NULL, 10), elements);
        for (size_t index = 0; argc <= 2 && index < sizeof lengths / sizeof *lengths; index++)
            measure(has_doubles, lengths[index], elements);
        for (size_t index = 0; argc <= 2 && elements >= LARGE && index < sizeof more_lengths / sizeof *more_lengths;
             index++)
            measure(has_doubles, more_lengths[index], elements);
    }
    return EXIT_SUCCESS;
}
