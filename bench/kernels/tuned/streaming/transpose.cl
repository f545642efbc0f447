/* Transposes a matrix through a padded tile of local memory. */
#define TILE 16

kernel void transpose(global const float *in, global float *out, uint width, uint height)
{
    local float tile[TILE][TILE + 1];
    uint_id lx = get_local_id(0), ly = get_local_id(1);
    uint_id x = get_global_id(0), y = get_global_id(1);
    if (x < width && y < height)
        tile[ly][lx] = in[y * width + x];
    barrier(CLK_LOCAL_MEM_FENCE);

    x = get_group_id(1) * TILE + lx;
    y = get_group_id(0) * TILE + ly;
    if (x < height && y < width)
        out[y * height + x] = tile[lx][ly];
}
