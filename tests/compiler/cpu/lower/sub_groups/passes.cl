// after unroll for x86-64-v4, in network.item:
//   10 call .*__anycl_lane_shuffle
// after unroll for x86-64-v4 without unroll-networks, in network.item:
//   + phi i32
// after clean-up for x86-64-v4, in network:
//   + shufflevector <16 x i32> .* <i32 1, i32 0, i32 3, i32 2,
kernel void network(global uint *keys)
{
    uint key = keys[get_global_id(0)], lane = get_sub_group_local_id();
    for (uint size = 2; size <= get_max_sub_group_size(); size *= 2) {
        for (uint distance = size / 2; distance > 0; distance /= 2) {
            uint other = sub_group_shuffle_xor(key, distance);
            key = !(lane & size) == !(lane & distance) ? min(key, other) : max(key, other);
        }
    }
    keys[get_global_id(0)] = key;
}

/* Each turn loads its lane from memory. */
// after widen for x86-64-v4, in lanes_in_turn.unmasked:
//   1 = load i32, .*noundef
//   0 extractelement <16 x i32> %[0-9a-z.]+, i32 %
kernel void lanes_in_turn(global float *x, global const float *factors, int count)
{
    float own = x[get_global_id(0)], sum = 0;
    for (int k = 0; k < count; k++)
        sum += sub_group_broadcast(own, k) * factors[k];
    x[get_global_id(0)] = sum;
}

/* Records of 18 bytes, one for each pair of lanes, lie in three vectors of shorts. */
// after widen for x86-64-v4, in records.unmasked:
//   + = load <32 x i16>
kernel void records(global const ushort *blocks, global uint *out, int count)
{
    uint lane = get_sub_group_local_id(), sum = 0;
    for (int b = lane / 2; b < count; b += get_max_sub_group_size() / 2)
        sum += blocks[9L * b + lane % 2 * 4];
    out[get_global_id(0)] = sum;
}
