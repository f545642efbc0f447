/* Marches a ray for each pixel through rows of spheres on a floor, and gives the distance that it went. */
float scene(float3 p)
{
    float3 cell = (float3)(p.x - 4.0f * floor(p.x * 0.25f) - 2.0f, p.y, p.z - 4.0f * floor(p.z * 0.25f) - 2.0f);
    return fmin(length(cell) - 1.0f, p.y + 1.0f);
}

kernel void march(global float *depths, int width, int height)
{
    int_id x = get_global_id(0), y = get_global_id(1);
    if (x >= width || y >= height)
        return;
    float3 origin = (float3)(0.3f, 2.0f, 0.0f);
    float3 direction = normalize((float3)((x - 0.5f * width) / height, (0.25f * height - y) / height, 1.0f));
    float t = 0.0f;
    for (int i = 0; i < 64; i++) {
        float gap = scene(origin + t * direction);
        if (gap < 0.001f || t > 40.0f)
            break;
        t += gap;
    }
    depths[y * width + x] = t;
}
