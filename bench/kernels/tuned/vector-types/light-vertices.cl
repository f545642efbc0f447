/* Transforms vertices by a matrix and lights them from a point, leaving the brightness in w. */
kernel void light(global const float4 *positions, global const float4 *normals, global float4 *out,
                  constant float4 *matrix, int n)
{
    int_id i = get_global_id(0);
    if (i >= n)
        return;
    float4 p = (float4)(positions[i].xyz, 1.0f);
    float3 moved = (float3)(dot(matrix[0], p), dot(matrix[1], p), dot(matrix[2], p));
    float3 to_lamp = normalize((float3)(10.0f, 20.0f, 5.0f) - moved);
    out[i] = (float4)(moved, 0.1f + fmax(dot(normals[i].xyz, to_lamp), 0.0f));
}
