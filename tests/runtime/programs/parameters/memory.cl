kernel void answer(global int *result) { *result = (1000 + get_global_id(0)) / N * SCALE; }
