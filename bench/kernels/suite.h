/* The benchmark's kernels. CATEGORY/NAME.cl holds each one's source, in which int_id and uint_id stand for the types
 * that receive work-item ids: int and uint, or long and size_t. The C files above them hold the host side, except that
 * each large kernel has its own beside it. Each kernel in sub-groups/ has a twin in CUDA, NAME.cu.
 *
 * Those in held-out/ measure how the compiler does on code that it was not tuned on: do not study them when working
 * on it. */
#ifndef ANYCL_BENCH_SUITE_H
#define ANYCL_BENCH_SUITE_H

#include "harness/workload.h"

struct benchmark {
    const char *category, *name;
    void (*describe)(struct workload *w);
};

/* Each array ends with an empty entry. */
extern const struct benchmark tuned_grids[], tuned_algebra[], tuned_collectives[], tuned_arithmetic[], tuned_vectors[];
extern const struct benchmark held_out_data[], held_out_arithmetic[], sub_group_benchmarks[];

/* A large kernel has over 200 lines, and a C file of its own. */
void describe_prime_test(struct workload *w);
void describe_key_stretch(struct workload *w);
void describe_lattice_boltzmann(struct workload *w);
void describe_molecular_forces(struct workload *w);
void describe_raw_develop(struct workload *w);
void describe_path_tracer(struct workload *w);
void describe_euler_flux(struct workload *w);
void describe_photon_transport(struct workload *w);
void describe_block_encoder(struct workload *w);
void describe_orbits(struct workload *w);

/* The sets of one family share a mean. */
enum family { FAMILY_SMALL, FAMILY_LARGE, FAMILY_SUB_GROUPS, FAMILIES };

struct benchmark_set {
    const char *name, *folder;
    bool is_held_out;
    enum family family;
    const struct benchmark *groups[6];
};

enum { BENCHMARK_SETS = 5 };
extern const struct benchmark_set benchmark_sets[BENCHMARK_SETS];

const struct benchmark *find_benchmark(const char *name);

/* Inputs and plain-C algorithms that several benchmarks share. */

struct sparse_matrix {
    int32_t *row_starts, *columns;
    float *values;
};

/* A square matrix in CSR form, with `shortest` to `longest` entries a row, in a band round the diagonal. */
struct sparse_matrix new_sparse_matrix(struct workload *w, int rows, int shortest, int longest);
void multiply_sparse(const struct sparse_matrix *matrix, int rows, const float *x, float *y);

/* Adds the product of square matrices to c. */
void multiply_matrices(const float *a, const float *b, float *c, int n);

void sort_words(uint32_t *words, size_t count);

#endif
