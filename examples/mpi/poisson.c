/* Solves Poisson's equation on a square grid by conjugate gradients, divided between MPI ranks: mpiexec -n 4
 * mpi-poisson 200
 *
 * Each rank has a band of rows on its own device: AnyCL gives each rank on a node its own GPU, or else its share of the
 * node's CPUs. MPI adds up the ranks' sums, and passes the rows at the bands' edges. */
#include <anycl/vec.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { LONGEST_SIDE = 4096 };

/* One rank's rows of a vector, between a copy of the row before them and one of the row after. Beyond the grid's edges,
 * those stay 0. */
struct band {
    anycl_f64 *padded, *own;
    anycl_f64 *edges[2], *copies[2]; /* at the top and at the bottom */
};

struct rank {
    anycl_ctx *ctx;
    int number, count;
    int side, first_row, rows;
};

/* A rank that stopped alone would leave the others waiting. */
static void check(const struct rank *rank)
{
    if (anycl_error(rank->ctx)) {
        fprintf(stderr, "rank %d: %s\n", rank->number, anycl_error(rank->ctx));
        MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
    }
}

static double over_all_ranks(const struct rank *rank, double own, MPI_Op operation)
{
    double all;
    check(rank);
    MPI_Allreduce(&own, &all, 1, MPI_DOUBLE, operation, MPI_COMM_WORLD);
    return all;
}

static anycl_f64 *new_rows(const struct rank *rank)
{
    return anycl_new_matrix(f64, rank->ctx, rank->rows, rank->side);
}

static struct band new_band(const struct rank *rank)
{
    size_t side = (size_t)rank->side, count = (size_t)rank->rows * side;
    anycl_f64 *padded = anycl_new_matrix(f64, rank->ctx, rank->rows + 2, side), *own = anycl_slice(padded, side, count);
    anycl_reshape(own, rank->rows, side);
    return (struct band){padded,
                         own,
                         {anycl_slice(padded, side, side), anycl_slice(padded, count, side)},
                         {anycl_slice(padded, 0, side), anycl_slice(padded, count + side, side)}};
}

/* Every rank sends upwards and receives from below, and then the other way round. */
static void exchange_edges(const struct rank *rank, const struct band *band)
{
    const int neighbours[] = {rank->number > 0 ? rank->number - 1 : MPI_PROC_NULL,
                              rank->number + 1 < rank->count ? rank->number + 1 : MPI_PROC_NULL};
    for (int side = 0; side < 2; side++) {
        double sent[LONGEST_SIDE], received[LONGEST_SIDE] = {0};
        anycl_read(band->edges[side], sent);
        check(rank);
        MPI_Sendrecv(sent, rank->side, MPI_DOUBLE, neighbours[side], 0, received, rank->side, MPI_DOUBLE,
                     neighbours[!side], 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        anycl_write(band->copies[!side], received);
    }
}

/* The five-point Laplacian. Row ROW of the product is row ROW + 1 of the padded band. */
static void apply_laplacian(const struct rank *rank, anycl_f64 *product, const struct band *band)
{
    exchange_edges(rank, band);
    /* clang-format off */
    ANYCL_EVAL(product = 4 * u[ROW + 1][COLUMN] - u[ROW][COLUMN] - u[ROW + 2][COLUMN] -
                         (COLUMN > 0 ? u[ROW + 1][COLUMN - 1] : 0) - (COLUMN + 1 < COLUMNS ? u[ROW + 1][COLUMN + 1] : 0),
               product, ANYCL_AS(u, band->padded));
    /* clang-format on */
}

/* Starts from x = 0, and returns the number of steps. Every rank gets the same sums, so all take as many. */
static int solve(const struct rank *rank, anycl_f64 *x, const anycl_f64 *b)
{
    struct band band = new_band(rank);
    anycl_f64 *direction = band.own, *residual = new_rows(rank), *product = new_rows(rank);
    double own;
    ANYCL_SUM(&own, x = 0; residual = direction = b; b * b, x, residual, direction, b);
    double norm = over_all_ranks(rank, own, MPI_SUM);

    int steps = 0;
    for (double enough = 1e-24 * norm; norm > enough && steps < 20 * rank->side; steps++) {
        apply_laplacian(rank, product, &band);
        ANYCL_SUM(&own, direction * product, direction, product);
        double stride = norm / over_all_ranks(rank, own, MPI_SUM), old_norm = norm;
        ANYCL_SUM(&own, x += stride * direction; residual -= stride * product;
                  residual * residual, x, residual, direction, product, stride);
        norm = over_all_ranks(rank, own, MPI_SUM);
        ANYCL_EVAL(direction = residual + ratio * direction, direction, residual, ANYCL_AS(ratio, norm / old_norm));
    }
    return steps;
}

int main(int argc, char **argv)
{
    struct rank rank;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &(int){0});
    MPI_Comm_rank(MPI_COMM_WORLD, &rank.number);
    MPI_Comm_size(MPI_COMM_WORLD, &rank.count);
    char *end = NULL;
    long side = argc > 1 ? strtol(argv[1], &end, 10) : 0;
    if (!end || side < rank.count || side > LONGEST_SIDE || *end) {
        fprintf(stderr, "usage: mpi-poisson SIDE [--device DEVICE], with a side from the number of ranks to %d\n",
                LONGEST_SIDE);
        MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
    }
    rank.side = (int)side;
    rank.first_row = rank.side * rank.number / rank.count;
    rank.rows = rank.side * (rank.number + 1) / rank.count - rank.first_row;
    rank.ctx = anycl_open_filtered(argc, argv, &(anycl_device_filter){.extensions = "cl_khr_fp64"});

    struct band known = new_band(&rank);
    anycl_f64 *b = new_rows(&rank), *x = new_rows(&rank);
    ANYCL_EVAL(u = sin(0.1 * COLUMN) * exp(-0.01 * (first + ROW)), ANYCL_AS(u, known.own),
               ANYCL_AS(first, rank.first_row));
    apply_laplacian(&rank, b, &known);
    int steps = solve(&rank, x, b);

    double worst, sum;
    ANYCL_MAX(&worst, fabs(x - u), x, ANYCL_AS(u, known.own));
    ANYCL_SUM(&sum, x, x);
    worst = over_all_ranks(&rank, worst, MPI_MAX);
    sum = over_all_ranks(&rank, sum, MPI_SUM);
    if (rank.number == 0)
        printf("%d steps, greatest error %.1e, sum of the solution %.12e\n", steps, worst, sum);
    anycl_close(rank.ctx);
    MPI_Finalize();
    return worst > 1e-8;
}
