/* The histogram of the distances between all pairs of points, as for a radial distribution function. */
#define BINS 64

typedef struct {
    float x, y, z;
} point;

kernel void count_pairs(global const point *points, global uint *bins, float bins_per_unit, int n)
{
    local uint counts[BINS];
    int_id i = get_global_id(0), lid = get_local_id(0);
    if (lid < BINS)
        counts[lid] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    point p = points[i];
    for (int_id j = i + 1; j < n; j++) {
        float dx = points[j].x - p.x, dy = points[j].y - p.y, dz = points[j].z - p.z;
        int bin = (int)(sqrt(dx * dx + dy * dy + dz * dz) * bins_per_unit);
        if (bin < BINS)
            atomic_inc(&counts[bin]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (lid < BINS)
        atomic_add(&bins[lid], counts[lid]);
}
