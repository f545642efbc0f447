/* A step of k-means written for CPUs: a group of one takes a block of points, each of which is one float8. */
kernel void nearest(global const float8 *points, global const float8 *centres, global float *out, int count, int block)
{
    int_id start = get_group_id(0) * block;
    for (int_id i = start; i < start + block; i++) {
        float least = INFINITY;
        for (int c = 0; c < count; c++) {
            float8 gap = points[i] - centres[c];
            least = fmin(least, dot(gap.lo, gap.lo) + dot(gap.hi, gap.hi));
        }
        out[i] = least;
    }
}
