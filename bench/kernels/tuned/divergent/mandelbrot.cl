/* Counts the iterations before each point of the plane escapes. */
kernel void mandelbrot(global int *counts, float left, float top, float step, int width, int limit)
{
    int_id px = get_global_id(0), py = get_global_id(1);
    float cx = left + px * step, cy = top + py * step;
    float x = 0.0f, y = 0.0f;
    int count = 0;
    while (x * x + y * y <= 4.0f && count < limit) {
        float next_x = x * x - y * y + cx;
        y = 2.0f * x * y + cy;
        x = next_x;
        count++;
    }
    counts[py * width + px] = count;
}
