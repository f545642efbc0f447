/* A step of Gray and Scott's reaction and diffusion, on a grid that wraps around. */
kernel void react(global const float *u, global const float *v, global float *next_u, global float *next_v, float feed,
                  float kill, int width, int height)
{
    int_id x = get_global_id(0), y = get_global_id(1);
    if (x >= width || y >= height)
        return;
    int_id i = y * width + x;
    int_id west = y * width + (x + width - 1) % width, east = y * width + (x + 1) % width;
    int_id north = (y + height - 1) % height * width + x, south = (y + 1) % height * width + x;
    float spread_u = u[west] + u[east] + u[north] + u[south] - 4.0f * u[i];
    float spread_v = v[west] + v[east] + v[north] + v[south] - 4.0f * v[i];
    float reaction = u[i] * v[i] * v[i];
    next_u[i] = u[i] + 0.16f * spread_u - reaction + feed * (1.0f - u[i]);
    next_v[i] = v[i] + 0.08f * spread_v + reaction - (feed + kill) * v[i];
}
