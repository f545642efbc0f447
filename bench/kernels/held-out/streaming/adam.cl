/* One step of the Adam optimiser. */
kernel void adam(global float *weights, global const float *gradients, global float *means, global float *variances,
                 float rate, uint n)
{
    uint_id i = get_global_id(0);
    if (i >= n)
        return;
    float g = gradients[i];
    float m = 0.9f * means[i] + 0.1f * g;
    float v = 0.999f * variances[i] + 0.001f * g * g;
    means[i] = m;
    variances[i] = v;
    weights[i] -= rate * m / (sqrt(v) + 1e-8f);
}
