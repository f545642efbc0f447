/* The log-likelihood of each sample under a mixture of normal distributions. */
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

kernel void log_likelihood(global const double *samples, global const double *weights, global const double *means,
                           global const double *deviations, global double *out, int components, int n)
{
    int_id i = get_global_id(0);
    if (i < n) {
        double density = 0;
        for (int c = 0; c < components; c++) {
            double z = (samples[i] - means[c]) / deviations[c];
            density += weights[c] / deviations[c] * exp(-0.5 * z * z);
        }
        out[i] = log(density / sqrt(2 * M_PI));
    }
}
