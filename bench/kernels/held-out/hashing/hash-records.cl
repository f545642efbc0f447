/* A 64-bit multiply-and-rotate hash of each record of whole words, reduced to a bucket number. */
kernel void hash_records(global const uint *records, global uint *buckets, uint words, uint bucket_count, uint n)
{
    uint_id i = get_global_id(0);
    if (i >= n)
        return;
    global const uint *record = records + i * words;
    ulong hash = words;
    for (uint k = 0; k < words; k++)
        hash = rotate(hash ^ (record[k] * 0x9E3779B97F4A7C15ul), 27ul) * 5 + 0x52DCE729;
    hash = (hash ^ (hash >> 33)) * 0xFF51AFD7ED558CCDul;
    hash = (hash ^ (hash >> 33)) * 0xC4CEB9FE1A85EC53ul;
    buckets[i] = (uint)(hash >> 32) % bucket_count;
}
