/* Sorts points into clusters by k-means, and compares their centres with those that the points were drawn around.
 * It shows matrices, a histogram, a sum by key, and a sum along rows. */
#include <anycl/vec.h>
#include <stdio.h>

enum { POINTS = 200000, DIMENSIONS = 4, CLUSTERS = 8, SEED = 7, MOST_STEPS = 100 };

/* Gives each point its nearest centre, and returns how many points that moved. A matrix has a row for each point. */
static int assign(anycl_i32 *cluster, const anycl_f32 *points, const anycl_f32 *centres)
{
    int moved;
    /* clang-format off */
    ANYCL_SUM(&moved,
              int nearest = 0;
              float least = INFINITY;
              for (int k = 0; k < CLUSTERS; k++) {
                  float squares = 0;
                  for (int d = 0; d < DIMENSIONS; d++)
                      squares += (points[INDEX][d] - centres[k][d]) * (points[INDEX][d] - centres[k][d]);
                  nearest = squares < least ? k : nearest;
                  least = min(least, squares);
              }
              int before = cluster;
              cluster = nearest;
              nearest != before,
              cluster, points, centres, CLUSTERS, DIMENSIONS);
    /* clang-format on */
    return moved;
}

/* Moves each centre to the mean of its points. A coordinate's key is its place in the matrix of sums. */
static void update(anycl_ctx *ctx, anycl_f32 *centres, const anycl_f32 *points, const anycl_i32 *cluster)
{
    anycl_i32 *sizes = anycl_new_i32(ctx, CLUSTERS), *keys = anycl_new_matrix(i32, ctx, POINTS, DIMENSIONS);
    anycl_f32 *sums = anycl_new_matrix(f32, ctx, CLUSTERS, DIMENSIONS);
    ANYCL_HISTOGRAM(sizes, cluster, cluster);
    ANYCL_EVAL(keys = cluster[ROW] * COLUMNS + COLUMN, keys, cluster);
    ANYCL_SUM_BY(sums, keys, points, points);
    ANYCL_EVAL(if (sizes[ROW] > 0) centres = sums / sizes[ROW], centres, sums, sizes);
    anycl_free(sizes);
    anycl_free(keys);
    anycl_free(sums);
}

int main(int argc, char **argv)
{
    anycl_ctx *ctx = anycl_open(argc, argv);
    anycl_f32 *known = anycl_new_matrix(f32, ctx, CLUSTERS, DIMENSIONS),
              *centres = anycl_new_matrix(f32, ctx, CLUSTERS, DIMENSIONS);
    anycl_f32 *points = anycl_new_matrix(f32, ctx, POINTS, DIMENSIONS), *misses = anycl_new_f32(ctx, CLUSTERS);
    anycl_i32 *cluster = anycl_new_i32(ctx, POINTS);

    /* The points lie around corners of a cube, and the first few are the first guess. */
    ANYCL_EVAL(known = 6 * (ROW >> COLUMN & 1), known);
    ANYCL_EVAL(points = known[ROW % CLUSTERS][COLUMN] + random_normal(SEED, INDEX), points, known, CLUSTERS, SEED);
    ANYCL_EVAL(centres = points[ROW][COLUMN], centres, points);

    int steps = 0;
    for (; steps < MOST_STEPS && assign(cluster, points, centres) > 0; steps++)
        update(ctx, centres, points, cluster);

    float worst;
    ANYCL_SUM_ROWS(misses, (centres - known) * (centres - known), centres, known);
    ANYCL_MAX(&worst, sqrt(misses), misses);

    const char *error = anycl_error(ctx);
    if (error)
        fprintf(stderr, "%s\n", error);
    else
        printf("%d points on %s: %d steps, every centre within %.3f of its own\n", POINTS, anycl_device_name(ctx),
               steps, worst);
    anycl_close(ctx);
    return error || worst > 0.05F;
}
