/* Assigns each point to its nearest centre. Points are stored a feature at a time. */
kernel void assign(global const float *points, global const float *centres, global int *nearest, int n, int clusters,
                   int features)
{
    uint_id point = get_global_id(0);
    if (point < n) {
        float best = FLT_MAX;
        int choice = 0;
        for (int c = 0; c < clusters; c++) {
            float square = 0.0f;
            for (int f = 0; f < features; f++) {
                float difference = points[f * n + point] - centres[c * features + f];
                square += difference * difference;
            }
            if (square < best) {
                best = square;
                choice = c;
            }
        }
        nearest[point] = choice;
    }
}
