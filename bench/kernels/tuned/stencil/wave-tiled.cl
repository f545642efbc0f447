/* A step of the wave equation with a fourth-order stencil. Each group loads its tile and halo into local memory. */
#define TILE 16
#define RADIUS 2
#define SPAN (TILE + 2 * RADIUS)

kernel void wave(global const float *previous, global const float *current, global float *next, float c, int width,
                 int height)
{
    local float tile[SPAN][SPAN];
    int_id lx = get_local_id(0), ly = get_local_id(1);
    int_id left = get_group_id(0) * TILE - RADIUS, top = get_group_id(1) * TILE - RADIUS;
    for (int_id row = ly; row < SPAN; row += TILE) {
        for (int_id column = lx; column < SPAN; column += TILE) {
            int_id x = left + column, y = top + row;
            tile[row][column] = x >= 0 && x < width && y >= 0 && y < height ? current[y * width + x] : 0.0f;
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    int_id tx = lx + RADIUS, ty = ly + RADIUS;
    float centre = tile[ty][tx];
    float near = tile[ty][tx - 1] + tile[ty][tx + 1] + tile[ty - 1][tx] + tile[ty + 1][tx];
    float far = tile[ty][tx - 2] + tile[ty][tx + 2] + tile[ty - 2][tx] + tile[ty + 2][tx];
    int_id i = get_global_id(1) * width + get_global_id(0);
    next[i] = 2.0f * centre - previous[i] + c * (4.0f / 3 * near - 1.0f / 12 * far - 5.0f * centre);
}
