/* An upwind step of advection in a cube whose faces are fixed. `speeds` holds a cube for each axis. */
kernel void advect(global const float *in, global const float *speeds, global float *out, float step, int n)
{
    int_id x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
    int_id i = (z * n + y) * n + x;
    float value = in[i];
    if (x > 0 && x < n - 1 && y > 0 && y < n - 1 && z > 0 && z < n - 1) {
        float u = speeds[i], v = speeds[n * n * n + i], w = speeds[2 * n * n * n + i];
        float dx = u > 0.0f ? value - in[i - 1] : in[i + 1] - value;
        float dy = v > 0.0f ? value - in[i - n] : in[i + n] - value;
        float dz = w > 0.0f ? value - in[i - n * n] : in[i + n * n] - value;
        value -= step * (u * dx + v * dy + w * dz);
    }
    out[i] = value;
}
