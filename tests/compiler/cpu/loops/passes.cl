/* The row ends at the bound, so that work-items beyond it are never visited. */
// after add-loops for x86-64-v3, in row_bound:
//   1 llvm.smax.i32
kernel void first_few(global float *values, int count)
{
    if ((int)get_local_id(0) < count)
        values[get_global_id(0)] *= 2;
}
