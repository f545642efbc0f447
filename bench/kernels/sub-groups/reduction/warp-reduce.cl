/* Sums a tile for each group: each work-item a few elements, then each sub-group, then the sub-groups' sums. */
#define GROUP 256
#define PER_ITEM 8

kernel void reduce(global const float *in, global float *sums, int n)
{
    local float partial[GROUP / 4];
    int_id first = get_group_id(0) * GROUP * PER_ITEM + get_local_id(0);
    float sum = 0.0f;
    for (int k = 0; k < PER_ITEM; k++)
        if (first + k * GROUP < n)
            sum += in[first + k * GROUP];
    sum = sub_group_reduce_add(sum);
    if (get_sub_group_local_id() == 0)
        partial[get_sub_group_id()] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);

    if (get_sub_group_id() == 0) {
        sum = 0.0f;
        for (uint i = get_sub_group_local_id(); i < get_num_sub_groups(); i += get_max_sub_group_size())
            sum += partial[i];
        sum = sub_group_reduce_add(sum);
        if (get_sub_group_local_id() == 0)
            sums[get_group_id(0)] = sum;
    }
}
