/* Smooths a grey picture while keeping its edges. */
#define RADIUS 2

kernel void bilateral(global const float *in, global float *out, float space, float range, int width, int height)
{
    int_id x = get_global_id(0), y = get_global_id(1);
    if (x >= width || y >= height)
        return;
    float centre = in[y * width + x], sum = 0.0f, total = 0.0f;
    for (int dy = -RADIUS; dy <= RADIUS; dy++) {
        for (int dx = -RADIUS; dx <= RADIUS; dx++) {
            int_id column = clamp(x + dx, (int_id)0, (int_id)width - 1);
            int_id row = clamp(y + dy, (int_id)0, (int_id)height - 1);
            float value = in[row * width + column];
            float weight = exp(-space * (dx * dx + dy * dy) - range * (value - centre) * (value - centre));
            sum += weight * value;
            total += weight;
        }
    }
    out[y * width + x] = sum / total;
}
