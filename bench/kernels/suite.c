/* The sets of benchmarks, and the host code that they share. */
#include "suite.h"

#include "harness/failure.h"

#include <stdlib.h>
#include <string.h>

static const struct benchmark tuned_large[] = {
    {"large", "prime-test", describe_prime_test},
    {"large", "key-stretch", describe_key_stretch},
    {"large", "lattice-boltzmann", describe_lattice_boltzmann},
    {"large", "molecular-forces", describe_molecular_forces},
    {"large", "raw-develop", describe_raw_develop},
    {"large", "path-tracer", describe_path_tracer},
    {"large", "euler-flux", describe_euler_flux},
    {0},
};

static const struct benchmark held_out_large[] = {
    {"large", "photon-transport", describe_photon_transport},
    {"large", "block-encoder", describe_block_encoder},
    {"large", "orbits", describe_orbits},
    {0},
};

const struct benchmark_set benchmark_sets[BENCHMARK_SETS] = {
    {"tuned",
     "tuned",
     false,
     FAMILY_SMALL,
     {tuned_grids, tuned_algebra, tuned_collectives, tuned_arithmetic, tuned_vectors}},
    {"held-out", "held-out", true, FAMILY_SMALL, {held_out_data, held_out_arithmetic}},
    {"large-tuned", "tuned", false, FAMILY_LARGE, {tuned_large}},
    {"large-held-out", "held-out", true, FAMILY_LARGE, {held_out_large}},
    {"sub-groups", "sub-groups", false, FAMILY_SUB_GROUPS, {sub_group_benchmarks}},
};

const struct benchmark *find_benchmark(const char *name)
{
    for (const struct benchmark_set *set = benchmark_sets; set < benchmark_sets + BENCHMARK_SETS; set++)
        for (const struct benchmark *const *group = set->groups; *group; group++)
            for (const struct benchmark *benchmark = *group; benchmark->name; benchmark++)
                if (strcmp(benchmark->name, name) == 0)
                    return benchmark;
    fail("there is no kernel called %s", name);
}

struct sparse_matrix new_sparse_matrix(struct workload *w, int rows, int shortest, int longest)
{
    enum { SPACING = 64 };
    struct sparse_matrix matrix = {.row_starts = new_array(w, (size_t)rows + 1, sizeof(int32_t))};
    int32_t *starts = matrix.row_starts;
    for (int row = 0; row < rows; row++)
        starts[row + 1] = starts[row] + shortest + (int)(next_random(w) % (unsigned)(longest - shortest + 1));
    matrix.values = random_floats(w, (size_t)starts[rows], -1, 1);
    matrix.columns = random_ints(w, (size_t)starts[rows], 0, SPACING);
    for (int row = 0; row < rows; row++) {
        int middle = (starts[row] + starts[row + 1]) / 2;
        for (int i = starts[row]; i < starts[row + 1]; i++)
            matrix.columns[i] = clamp_int(row + (i - middle) * SPACING + matrix.columns[i], 0, rows - 1);
    }
    return matrix;
}

void multiply_sparse(const struct sparse_matrix *matrix, int rows, const float *x, float *y)
{
    for (int row = 0; row < rows; row++)
        for (int i = matrix->row_starts[row]; i < matrix->row_starts[row + 1]; i++)
            y[row] += matrix->values[i] * x[matrix->columns[i]];
}

void multiply_matrices(const float *a, const float *b, float *c, int n)
{
    for (int row = 0; row < n; row++)
        for (int k = 0; k < n; k++)
            for (int column = 0; column < n; column++)
                c[row * n + column] += a[row * n + k] * b[k * n + column];
}

static int compare_words(const void *left, const void *right)
{
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

void sort_words(uint32_t *words, size_t count)
{
    qsort(words, count, sizeof *words, compare_words);
}
