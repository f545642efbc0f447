/* The Lennard-Jones force on each atom from those in its neighbour list, within a cut-off. */
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

kernel void forces(global const double *positions, global const int *neighbours, global double *force, double cutoff2,
                   int count, int n)
{
    int_id i = get_global_id(0);
    if (i >= n)
        return;
    double x = positions[3 * i], y = positions[3 * i + 1], z = positions[3 * i + 2];
    double fx = 0, fy = 0, fz = 0;
    for (int k = 0; k < count; k++) {
        int j = neighbours[k * n + i];
        double dx = x - positions[3 * j], dy = y - positions[3 * j + 1], dz = z - positions[3 * j + 2];
        double r2 = dx * dx + dy * dy + dz * dz;
        if (r2 < cutoff2) {
            double inverse2 = 1.0 / r2, inverse6 = inverse2 * inverse2 * inverse2;
            double scale = inverse2 * inverse6 * (48.0 * inverse6 - 24.0);
            fx += dx * scale;
            fy += dy * scale;
            fz += dz * scale;
        }
    }
    force[3 * i] = fx;
    force[3 * i + 1] = fy;
    force[3 * i + 2] = fz;
}
