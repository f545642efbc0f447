/* Sums plane waves at each point, as in reconstructing a scan from samples that lie on no grid. */
typedef struct {
    float kx, ky, kz, amplitude;
} wave;

kernel void sum_waves(global const float *x, global const float *y, global const float *z, constant wave *waves,
                      global float *real, global float *imaginary, int count)
{
    int_id i = get_global_id(0);
    float px = x[i], py = y[i], pz = z[i], re = 0.0f, im = 0.0f;
    for (int k = 0; k < count; k++) {
        float phase = 2.0f * M_PI_F * (waves[k].kx * px + waves[k].ky * py + waves[k].kz * pz);
        re += waves[k].amplitude * cos(phase);
        im += waves[k].amplitude * sin(phase);
    }
    real[i] = re;
    imaginary[i] = im;
}
