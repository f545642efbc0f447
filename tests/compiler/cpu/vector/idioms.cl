/* One kernel for each way in which the vectoriser treats an access or an operation. ID is the type of the ids.
 *
 * `in` has WORDS random words between unreadable pages. `far` spans 4 GiB, of which only the first and last page may be
 * touched. `a` and `b` are small and positive. A kernel named offset_* is also launched where its id wraps around,
 * one named deep_* in three dimensions, one named edges_* with longer rows, one named tall_* with more of them, and one
 * named *aliased also with `out` as its input. */
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define WORDS 32768
#define KERNEL(name) kernel void name(global const uint *in, global uint *out, ulong far, int a, int b)
#define IDS \
    ID x = get_global_id(0), y = get_global_id(1), width = get_global_size(0), i = y * width + x; \
    ID count = width * get_global_size(1)
#define LOCAL_IDS IDS; ID size = get_local_size(0) * get_local_size(1), l = get_local_id(1) * get_local_size(0) + get_local_id(0)
/* The last elements of the input, so that reading beyond them faults. */
#define LAST(type, elements) ((global const type *)(in + WORDS) - (elements))
#define OUT(type) ((global type *)out)

KERNEL(reversed) { IDS; if (in[i] % 4) out[count - 1 - i] = LAST(uint, count)[count - 1 - i] + OUT(uchar)[4 * WORDS - 1 - i]; }
KERNEL(masked_bytes) { IDS; if (in[i] % 16) OUT(uchar)[i] = LAST(uchar, count)[i] + LAST(ushort, count)[i]; }
KERNEL(every_other) { IDS; out[i] = LAST(uint, 2 * count - 1)[2 * i] + LAST(uchar, 3 * count - 2)[3 * i] + LAST(ulong, 4 * count - 3)[4 * i]; }
KERNEL(pairs) { IDS; OUT(uint2)[i] = LAST(uint2, count)[i].yx + (uint2)(a, b); }
KERNEL(triples) { IDS; uint3 v = vload3(i, LAST(uint, 3 * count)); if (v.x % 64) vstore3(v.zxy, i, out); }
KERNEL(quads) { IDS; if (x != b) OUT(uint4)[i] = LAST(uint4, count)[i].wzxy + LAST(uint4, 64)[in[i] % 64]; }
KERNEL(wide_records) { IDS; ulong8 v = LAST(ulong8, count)[i]; OUT(ulong8)[i] = v.s76543210 + v.s0; }
KERNEL(pixels) { IDS; OUT(uchar4)[i] = LAST(uchar4, count)[i].zyxw + convert_uchar4(LAST(ushort4, 64)[in[i] % 64]); }
KERNEL(mirrored_bytes) { IDS; vstore3(vload3(count - 1 - i, LAST(uchar, 3 * count)).zxy, i, OUT(uchar)); }
KERNEL(triples_as_words) { IDS; float3 c = convert_float3(vload3(i, LAST(uchar, 3 * count))); vstore3(convert_uchar3_sat(c * 0.5f + c.yzx * 0.75f), i, OUT(uchar)); }
KERNEL(triples_as_shorts) { IDS; global const uchar *p = LAST(uchar, 3 * count) + 3 * (count - 1 - i); vstore3((uchar3)((p[0] + 2 * p[1] + p[2]) / 4, (p[1] * 5 + p[2]) / 8, (p[0] * 7 + p[2]) / 16), i, OUT(uchar)); }
KERNEL(mirrored_triples) { IDS; uint3 v = vload3(count - 1 - i, LAST(uint, 3 * count)); if (v.x % 64) vstore3(v.zxy, count - 1 - i, out); }
KERNEL(mirrored_gaps) { IDS; if (x != b) out[2 * (count - 1 - i)] = LAST(uint, 3 * count - 2)[3 * (count - 1 - i)]; }
KERNEL(logic) { IDS; uint p = in[i], q = in[i + 1], r = in[i + 2], s = p ^ q; out[i] = ((p & q) | (r & s)) + (~(s | r) ^ (p & ~r)) + s; }
KERNEL(long_logic) { IDS; ulong p = LAST(ulong, count)[i], q = p * 3, r = p >> 7; OUT(ulong)[i] = (p ^ (~q & r)) + ((p | ~r) & (q ^ r)); }
KERNEL(halves_of_products) { IDS; ulong p = (ulong)in[i] * 0xd2511f53u, q = (ulong)in[i + 1] * in[i + 2]; out[i] = (p >> 32 ^ q) + (p << 3); }
KERNEL(overlapping) { IDS; uint4 v = vload4(0, LAST(uint, count + 3) + i); out[i] = v.x + 2 * v.y + 3 * v.z + 4 * v.w; }

KERNEL(short_quads) { IDS; global const uint *p = LAST(uint, 4 * count - 1) + 4 * i; out[i] = p[0] + 3 * p[1] + 5 * p[2]; }
KERNEL(octets) { IDS; uint8 v = LAST(uint8, count)[i]; if (x != b) OUT(uint8)[i] = v.s13572460 + v.s7 * (uint8)(1, 2, 3, 4, 5, 6, 7, 8); }
KERNEL(octets_with_gaps) { IDS; global const uint *p = LAST(uint, 8 * count - 2) + 8 * i; out[4 * i] = p[0] - p[1]; out[4 * i + 1] = p[2] - p[3]; out[4 * i + 3] = p[5]; }

/* Stencils. The last two would differ if a work-item ran twice. */
#define STENCIL(left, right) (LAST(uint, count)[i - x + (left)] + 3 * LAST(uint, count)[i - x + (right)] + 5 * in[i] + 7 * in[i + 3000])
#define CLAMPED STENCIL(max(x, (ID)a) - a, min(x + b, width - 1))
KERNEL(edges_clamped) { IDS; out[i] = CLAMPED; }
KERNEL(edges_wrapped) { IDS; out[i] = STENCIL((x + width - a) % width, (x + b) % width); }
KERNEL(edges_chosen) { IDS; out[i] = STENCIL(x == 0 ? width - 1 : x - 1, x == width - 1 ? 0 : x + 1); }
KERNEL(edges_of_a_sum) { IDS; out[i] += CLAMPED; }
KERNEL(edges_aliased) { IDS; out[i] = CLAMPED; }

/* Every row loads the same vectors. In the second the rows part at once, and in the third before their stores. */
#define PRODUCT uint sum = 0; for (int k = 0; k < a + 2; k++) sum += in[y * 16 + k] * LAST(uint, 16 * width)[k * width + x]
KERNEL(tall_product) { IDS; PRODUCT; out[i] = sum; }
KERNEL(tall_with_gaps) { IDS; if (y % 5 == b || x > width - a) return; PRODUCT; out[i] += sum; }
KERNEL(tall_with_chosen_rows) { IDS; PRODUCT; if (y % 8 != 5) out[i] = sum; }
KERNEL(tall_tiles)
{
    LOCAL_IDS;
    local uint tile[640];
    uint sum = 0;
    for (int turn = 0; turn < a; turn++) {
        tile[l] = in[i + turn];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < b; k++)
            sum += tile[get_local_id(1) * get_local_size(0) + k] * tile[k * get_local_size(0) + get_local_id(0)];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[i] = sum;
}

/* Some rows run over the end of their index's range. */
KERNEL(wrapping_walk)
{
    IDS;
    uint start = (uint)i * (a + 2) - 700, signed_start = start + 0x80000000, sum = 0;
    for (uint k = 0; k < 9 * b; k++)
        sum = 3 * sum + ((global const uchar *)far)[start + k];
    for (uint k = 0; k < 9 * b; k++)
        sum = 5 * sum + ((global const uchar *)far + 0x80000000)[(int)(signed_start + k)];
    out[i] = sum;
}

/* The chunks are alike but for the last, which is shorter. In some launches their bounds wrap around. */
KERNEL(chunks)
{
    IDS;
    uint length = a % 4 + 4, base = b % 3 == 2 ? -601 : 0, start = base + (uint)i * length;
    uint end = min(start + length, b % 3 ? UINT_MAX : (uint)count * length - 3);
    for (uint at = start; at < end; at++) {
        uint8 sum = 0;
        for (int tap = 0; tap < b; tap++)
            sum = 3 * sum + in[tap] * vload8(0, in + (at - base) + tap);
        vstore8(sum, at - base, out);
    }
}

/* With narrow vectors on AVX-512, one mask is both turned into bits and used by a gather. */
KERNEL(mask_used_twice)
{
    IDS;
    ulong sum = 1;
    for (int k = min(8, b * 4) - 1; k >= 0; k--)
        sum += k;
    OUT(ulong)[i * 12 + 11] += sum;
}

/* It asks for no id in dimension 1, but every row of a group must run, and keep its own value across the barriers. */
KERNEL(rows_unseen)
{
    local uint tickets, sum;
    ID l = get_local_id(0);
    if (l == 0)
        tickets = sum = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    uint ticket = atomic_inc(&tickets);
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(&sum, ticket * ticket + in[get_global_id(0)] * l);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (l < b)
        atomic_add(&out[get_global_id(0)], sum);
}

KERNEL(colours)
{
    IDS;
    global const uchar *rgb = LAST(uchar, 3 * count);
    uchar r = rgb[3 * i], g = rgb[3 * i + 1], blue = rgb[3 * i + 2];
    OUT(uchar)[3 * i] = g;
    OUT(uchar)[3 * i + 1] = blue + r;
    OUT(uchar)[3 * i + 2] = r;
}

KERNEL(fields_in_order)
{
    IDS;
    global uint *own = out + 4 * i, *same = out + 4 * i + a % 4;
    own[0] = in[i];
    uint before = own[2];
    own[1] = before + 1;
    uint seen = own[0] + *same;
    *same = seen + 7;
    own[3] = own[2] + own[1];
}

KERNEL(aliased)
{
    IDS;
    for (int k = 0; k < b; k++)
        out[2 * i] += in[2 * i] + k;
    out[2 * i + 1] = in[2 * i] ^ in[2 * i + 1];
}

KERNEL(long_bounds)
{
    size_t x = get_global_id(0), i = get_global_id(1) * get_global_size(0) + x;
    for (long k = 0; k < b; k++)
        if (x - a < (size_t)k << 5 * a || (long)x - 9 > k * k)
            out[i] += k;
}

KERNEL(clamped) { IDS; out[i] = LAST(uint, width)[clamp((int)x + a - 3, 0, (int)width - 1)] + in[(x + b) % width] + in[(x + b) & 63]; }
KERNEL(wrapped_edges) { IDS; out[i] = LAST(uint, width)[x == 0 ? width - 1 : x - 1] + in[abs((int)x - a)]; }
KERNEL(repeated) { IDS; out[i] = LAST(uint, (width + a + 1) / 2)[(x + a) / 2] + LAST(uchar, 4)[x & 3] + in[x / 4 + y * b] + in[x ^ 1]; }
KERNEL(stepped) { ID x = get_global_id(0); if (get_work_dim() == 1) out[x * a] = in[x * b] + x; }
KERNEL(flattened) { IDS; out[i] = in[i / (a * 8) * 64 + i % (a * 8)] + in[i / 32] + in[i >> b]; }
KERNEL(butterfly) { IDS; ID partner = x ^ (a + b); if (partner < width && in[i] % 8) out[y * width + partner] = in[partner] + LAST(ulong, 512)[x ^ b]; }

KERNEL(row_walk)
{
    IDS;
    ID length = a + 2 * b;
    uint sum = 0;
    for (ID k = 0; k < length; k++)
        sum = 3 * sum + LAST(uint, count * length)[i * length + k] + LAST(uchar, count * length)[i * length + k];
    for (ID k = 0; k < length; k++)
        out[i * length + k] = sum + k;
}

KERNEL(unsigned_wrap)
{
    IDS;
    global uchar *bytes = (global uchar *)far;
    uint at = 3 * (uint)i - 20 * a - b;
    uchar first = bytes[at], second = bytes[at + 1], third = bytes[at + 2];
    bytes[at] = third;
    bytes[at + 1] = first;
    bytes[at + 2] = second;
}

KERNEL(scattered_wrap)
{
    IDS;
    global const uchar *bytes = (global const uchar *)far;
    uint at = in[i] % (b * 100) - a;
    out[i] = bytes[at] + 256 * bytes[at + 1] + bytes[(uint)x - a];
}

KERNEL(offset_ids)
{
    int x = get_global_id(0);
    uint u = get_global_id(0);
    size_t i = get_global_id(1) * get_global_size(0) + get_global_id(0) - get_global_offset(0);
    vstore4((long4)(x, u, x < a ? 1 : 2, (long)(float)get_global_id(0)), i, OUT(long));
    if (x > b)
        out[WORDS / 2 + i] = ((global const uchar *)far)[(u & 1023) - 512];
}

KERNEL(divisions)
{
    IDS;
    uint n = in[i], d = in[count + i] >> in[i] % 32 | 1;
    int common = b % 2 ? -a : a;
    vstore8((uint8)(n / d, n % d, (int)n / (int)d, (int)n % (int)d, n / a, (int)n / common, (int)n % common, (uchar)n / (uchar)d), i, out);
}

KERNEL(products)
{
    IDS;
    uint n = in[i], m = in[count + i];
    ulong whole = (ulong)n * m;
    vstore4((uint4)(mul_hi(n, m), mul_hi((int)n, -12345), mul_hi((int)n, (int)m), (uint)whole ^ (uint)(whole >> 32)), i, out);
}

KERNEL(strands)
{
    IDS;
    uint8 u = vload8(i, in), v = x;
    for (int k = 0; k < b; k++) {
        u = v * u + v + k * a;
        v = (u ^ v) * u + (uint)(x + k);
        u.s7 += v.s0 >> 3;
    }
    vstore8(u + v, i, out);
}

KERNEL(unsigned_conversions) { IDS; OUT(float)[i] = (float)(in[i] >> 1) - (float)in[i + 1] + (float)(uchar)in[i + 2]; }
KERNEL(long_conversions) { IDS; long n = LAST(long, count)[i] >> (b % 2 ? 32 : a); OUT(double)[i] = (double)n + (float)(ulong)n; }
KERNEL(reinterpreted) { IDS; OUT(ulong)[i] = as_ulong(as_ushort4(LAST(uint2, count)[i]).yzwx) + any(as_char4(in[i])); }

KERNEL(combined_atomics)
{
    IDS;
    if (in[i] % 3) {
        uint slot = atomic_add(out, 2) - in[0];
        atomic_inc(out + 8 + slot % WORDS / 2);
        atomic_min((global int *)out + 1, (int)in[i]);
        atomic_xor(out + 2, in[i]);
        atomic_sub(out + 3, x);
    }
    atomic_add(out + 4 + in[i] % 4, x);
}

KERNEL(lock)
{
    IDS;
    if (i == 0)
        out[2] = a;
    while (atomic_cmpxchg(out, in[0], in[0] + 1) != in[0])
        continue;
    *(volatile global uint *)(out + 1) += x;
    atomic_xchg(out, in[0]);
}

KERNEL(local_patterns)
{
    LOCAL_IDS;
    local uint shared[1024], bins[8];
    shared[l] = shared[l + size] = in[i];
    if (l < 8)
        bins[l] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    uint sum = shared[l ^ 1] + shared[l / 2] + shared[size - 1 - l];
    for (uint distance = 1; distance < size; distance *= 2)
        sum = 3 * sum + shared[l ^ distance];
    atomic_add(&bins[in[i] % min(size, (ID)8)], sum);
    barrier(CLK_LOCAL_MEM_FENCE);
    out[i] = sum + bins[l % min(size, (ID)8)];
}

KERNEL(spelled_as_in_cuda)
{
    ID x = get_group_id(0) * get_local_size(0) + get_local_id(0), y = get_local_id(1) + get_local_size(1) * get_group_id(1);
    out[y * get_global_size(0) + x] = in[x] + y;
}

KERNEL(private_table)
{
    IDS;
    uint table[12];
    uint2 pairs[4];
    for (int k = 0; k < 12; k++) {
        table[k] = in[k * a + i];
        pairs[k % 4] = (uint2)(k, table[k / 2]);
    }
    for (int k = 0; k < b; k++)
        table[table[k] % 12] += pairs[table[k] % 4].y + pairs[k % 4].x;
    out[i] = table[x % 12] + table[a];
}

/* Pointers that choose between private arrays, walk along one, and swap. One array is a list of neighbours. */
KERNEL(private_pointers)
{
    IDS;
    uint first[20], second[20], *from = first, *to = second, *cursor = first;
    ID places[20];
    for (int k = 0; k < b + 8; k++) {
        *cursor++ = in[i + k];
        second[k] = k;
        places[k] = (x == k ? width : x) + k * a;
    }
    for (int turn = 0; turn < a; turn++) {
        for (int k = 1; k < b + 8; k++)
            to[k] = from[k - 1] * 3 + in[places[k]];
        uint *last = from;
        from = to;
        to = last;
    }
    const uint *chosen = in[i] % 32 ? from : to + 1;
    for (int k = 0; k < b; k++)
        out[i] += chosen[k] * k + (x < 40 ? in + i : in + 2 * i)[k];
}

constant uint primes[] = {2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53, 59, 61, 67};

/* Some tables end with the input, and are shorter than their indices could be. */
KERNEL(tables)
{
    IDS;
    uint r = in[i], few = (r & 63) * (r % 3 == 0) / (b + 1);
    out[i] = in[r & 7] + in[a + (r >> 24)] + primes[(r >> 1) % (b + 10)] + LAST(uint, 32)[few & 63] + LAST(uchar, 256)[r & 255];
    if (r % 4)
        OUT(ulong)[count + i] = LAST(ulong, 32)[r >> 27] + LAST(ushort, 100)[r % 100] + LAST(uint2, 16)[r & 15].y;
}

KERNEL(local_table)
{
    LOCAL_IDS;
    local uchar4 table[64];
    for (int k = l; k < 64; k += size)
        table[k] = as_uchar4(in[k]);
    barrier(CLK_LOCAL_MEM_FENCE);
    out[i] = as_uint(table[in[i] % 64].wzyx) + table[16 + (in[i] >> 28)].y;
}

KERNEL(scaled)
{
    IDS;
    float scale = a / (b + 0.5f);
    int last = (int)((count - 1) * scale), at = (int)(i * scale);
    uint2 pair = LAST(uint2, last + 1)[at];
    out[i] = LAST(uint, last + 1)[at] + LAST(uchar, last + 1)[at] + LAST(ulong, last + 1)[at] + pair.x - pair.y;
    if (x != b)
        out[count + i] = LAST(ushort, count * a + 1)[i * a + 1] + LAST(uint, 2 * count + b)[i / b * 2 * b + i % b];
}

/* Pictures as OpenCV addresses them: in bytes, with a loop that reflects a column at the border. */
KERNEL(byte_offsets)
{
    IDS;
    int column = x - b, last = (int)((count - 1) * (a * 0.4f)), at = (int)(i * (a * 0.4f));
    while (width > 1 && (column < 0 || column >= width))
        column = column < 0 ? -column : 2 * width - 2 - column;
    global const uchar *bytes = (global const uchar *)in;
    uint word = *(global const uint *)(bytes + mad24((int)y, 8 * a, mad24(width > 1 ? column : 0, 4, 4 * b)));
    word += *(global const uint *)(bytes + mad24(at, 4, 4 * (WORDS - last - 1))) ^ *(global const uint *)(bytes + i / 2 * 4);
    uchar3 colour = vload3(0, bytes + mad24(at, 3, 4 * WORDS - 3 * last - 3));
    OUT(uchar4)[i] = (uchar4)(colour, bytes[4 * WORDS - 1 - last + at]) + as_uchar4(word);
}

KERNEL(strided_steps) { if (get_work_dim() == 1) for (ID i = get_global_id(0); i < 300; i += get_global_size(0)) out[i * a + b] += in[i * b + a]; }

KERNEL(local_matrix)
{
    LOCAL_IDS;
    local uint3 tile[16][17];
    tile[l % 16][l / 16] = (uint3)(in[i], l, a);
    barrier(CLK_LOCAL_MEM_FENCE);
    ID other = in[i] % size;
    out[i] = in[i + 1] % 4 ? tile[other % 16][other / 16].x : tile[other % 16][other / 16].y * 3;
}

/* Only some lanes load, and the others' elements lie beyond the input. */
KERNEL(partly_readable)
{
    IDS;
    int whole = 0;
    if (i < 5 * a + b)
        whole = LAST(uchar, 5 * a + b)[i] + vload3(i, LAST(ushort, 3 * (5 * a + b))).z + LAST(uint4, 5 * a + b)[i].w;
    if (i >= 3 * b && in[i] % 3)
        whole += ((global const uchar *)in)[i - 3 * b] + ((global const uint2 *)in)[i - 3 * b].y;
    OUT(uchar)[i] = whole >> 1;
}

KERNEL(shared_pairs) { IDS; global const uchar *bytes = LAST(uchar, (count + 1) & ~1); out[i] = bytes[i & ~1] - bytes[(i & ~1) + 1]; }

/* Buffers that are only counted in, or only written. */
#define PRIVATIZED(name, type, update) KERNEL(name) { IDS; for (int k = 0; k < b; k++) if (in[i + k] % 8) update(OUT(type) + in[i] % 300, in[k + i] * (type)0x100000001); }
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
PRIVATIZED(privatized_sum, uint, atomic_sub)
PRIVATIZED(privatized_least, int, atomic_min)
PRIVATIZED(privatized_greatest, long, atom_max)
KERNEL(privatized_of_two_kinds) { IDS; atomic_or(out + i % 16, in[i] & in[i + 1]); atomic_and(out + 16 + i % 16, in[i] | in[i + 1]); }
KERNEL(streamed) { IDS; for (int k = 0; k < b; k++) OUT(uint2)[k * count + i + a - 1] = (uint2)(in[i], k); }

KERNEL(swapped_pairs) { IDS; if (out[2 * i + a] > out[2 * i + a + 1]) { uint first = out[2 * i + a]; out[2 * i + a] = out[2 * i + a + 1]; out[2 * i + a + 1] = first; } }
KERNEL(some_fields) { IDS; OUT(ushort)[3 * i] = i; if (in[i] % 2) out[WORDS - 4 * count + 4 * i + 3] = LAST(uint3, count)[i].x + LAST(uint, 2 * count - 1)[2 * i]; }

/* Only the start of a row has anything to do. */
KERNEL(row_starts)
{
    LOCAL_IDS;
    local uint shared[256];
    ID id = get_local_id(0);
    shared[l] = in[i];
    for (int bound = 70 * a - 3 * b - 60; bound > -30; bound -= 19) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if ((int)id < bound)
            shared[l] += bound;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (bound >= id && shared[l] % 2)
            shared[l] *= 3;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (id == bound + 1)
            shared[l] ^= 0x55;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id >= b)
        out[i] = shared[l] - shared[(uint)l - b];
}

KERNEL(wide_sums)
{
    IDS;
    if (x == a)
        return;
    uint16 sum = 0;
    for (int k = 0; k < 4 * b; k++)
        sum = sum * in[y + k] + vload16(x % 50, in + 64 * k);
    vstore16(sum, i, out);
}

/* A few arguments take the slow path. */
KERNEL(long_loop_of_maths)
{
    IDS;
    for (int k = 0; k < 8 * b; k++) {
        float angle = in[72 * i + k] % 64 ? in[72 * i + k] * 1e-9f : in[72 * i + k];
        OUT(float)[72 * i + k] = sin(angle) + rsqrt(angle);
    }
}

/* Operands of every magnitude, and dividends next to a multiple of the divisor. */
KERNEL(long_quotients)
{
    IDS;
    ulong top = upsample(in[i], in[i + 999]) >> in[i + 1] % 64 * (x % 2), bottom = upsample(in[i + 2], in[i + 777]) >> in[i + 3] % 64;
    ulong near = top / (bottom | 1) * (bottom | 1) - x % 2, common = upsample(in[a], in[b]) >> 6 * b;
    OUT(ulong4)[2 * i] = (ulong4)(top / bottom, near % (bottom | 1), (long)top / (long)-bottom, (long)near % (long)common);
    OUT(ulong4)[2 * i + 1] = (ulong4)(ULONG_MAX / (i + 1), top % 1000000007, LONG_MIN / ((long)x - a), (ulong)i / b + (long)i % (a + 1));
}

/* Each remainder is likely linear, and so is widened only where the next one asks for it. */
KERNEL(chained_remainders)
{
    IDS;
    out[i] = 0;
    ID at = i;
#pragma unroll
    for (int k = 0; k < 8; k++)
        at = (at + b) % (40 * a + k);
    out[count + i] = in[at] + at;
}

KERNEL(retried_exchanges)
{
    IDS;
    volatile global uint *sum = out + in[i] % a, *greatest = out + 16 + i % b;
    uint expected, found = *sum;
    do {
        expected = found;
        found = atomic_cmpxchg(sum, expected, expected + in[i]);
    } while (found != expected);
    do
        expected = *greatest;
    while (atomic_cmpxchg(greatest, expected, max(expected, in[i])) != expected);
    out[32 + i] = in[i] * 3;
}

/* Records of up to 8 bytes from anywhere, which includes the first and the last bytes of the input. */
KERNEL(gathered_bytes)
{
    IDS;
    global const uchar *bytes = (global const uchar *)in;
    uint near = in[i] % 11, end = in[i + 1] % 2 ? 4 * WORDS - near : 8 + near, start = in[i + 2] % 2 ? near : end - 8;
    uchar3 colour = vload3(0, bytes + start) + vload3(0, bytes + end - 3);
    ushort3 deep = vload3(0, (global const ushort *)bytes + end / 2 - 3);
    OUT(uchar4)[i] = (uchar4)(colour, bytes[end - 1] - bytes[start * a % 4 + (in[i + 3] & 0x1fffc)]);
    if (in[i] % 3)
        OUT(ushort4)[count + i] = (ushort4)(deep, ((global const ushort *)bytes)[start / 2] + bytes[(end - 1) / a]);
}

KERNEL(scattered_pairs)
{
    IDS;
    float2 pair = LAST(float2, 4000)[in[i] % 2 ? 3999 : in[i + 1] % 4000];
    if (in[i + 2] % 8)
        OUT(float2)[i * i % 7 * count + i] = pair.yx;
}

KERNEL(columns)
{
    IDS;
    if (get_local_id(1) != b)
        out[i] = in[x * 50 + y] + get_local_id(1);
}

/* Pointers and indices that loops advance across barriers, one loop within the other, and that are used afterwards. */
KERNEL(cursors)
{
    LOCAL_IDS;
    local uint tile[256];
    global const uint *row = in + i;
    ID at = max(i, (ID)b);
    uint sum = 0;
    for (int outer = 0; outer < a; outer++, row += 2 * b + outer, at -= b) {
        global const ushort *half_words = (global const ushort *)row + 1;
        for (int inner = 0; inner < b; inner++, half_words += a) {
            tile[l] = *half_words + in[(ID)(at + 100)];
            barrier(CLK_LOCAL_MEM_FENCE);
            sum = 3 * sum + tile[size - 1 - l] + tile[0] + row[inner];
            barrier(CLK_LOCAL_MEM_FENCE);
        }
        sum += *half_words;
    }
    out[i] = sum + *row + at;
}

/* Each work-item counts for itself, but all meet in every turn. */
KERNEL(strided_turns)
{
    LOCAL_IDS;
    local uint tile[256];
    uint sum = 0, turns = 0;
    ID at = l;
    for (; at < a * size; at += size, turns++) {
        tile[l] = in[at + b] + turns;
        barrier(CLK_LOCAL_MEM_FENCE);
        sum = 3 * sum + tile[size - 1 - l] + in[at];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[i] = sum + at + turns;
}

KERNEL(mirrored_edges)
{
    IDS;
    uint sum = in[x > b ? x - 1 : width] + in[x < 10 * a ? 999 - x : 2 * x];
    for (int k = -9 * b; k <= 9 * b; k += a) {
        int at = abs((int)x + k);
        sum = 3 * sum + in[at >= width ? 500 - at : at];
    }
    out[i] = sum + in[x < 40 ? x + a : 0];
}

/* Each neighbour is the element itself at an edge. LLVM makes that a step of 0 or 1 from the element's address. */
KERNEL(edge_steps)
{
    IDS;
    global const uint *words = LAST(uint, count), *own = words + i;
    global const ulong *wide = LAST(ulong, count) + i;
    global const uchar *bytes = LAST(uchar, count) + i;
    uint sum = *own + words[x == width - 1 ? i : i + 1] + 3 * own[x > 0 ? -1 : 0] + 5 * own[x + b < width ? b : 0];
    if (in[i] % 8)
        sum += wide[x != width - 1] + bytes[x != width - 1] + 7 * own[x < a ? 0 : -a];
    out[i] = sum;
}

KERNEL(edge_step_stores) { IDS; global uint *own = out + i; if (x != a - 1) own[x < a ? 1 : 0] = in[i]; }

/* LLVM puts 0 for x in the edge's index, which leaves it with another stride than its alternative. */
KERNEL(edge_choices)
{
    IDS;
    ID left = x == 0 ? i : i - 1, other = x != a ? 2 * i : i, down = b - x == 1 ? 7 : count - i;
    out[i] = in[left] + 3 * in[other] + 5 * in[down] + left + other;
}

#define DEEP_INDEX ((get_global_id(0) * get_global_size(1) + get_global_id(1)) * get_global_size(2) + get_global_id(2))

KERNEL(deep_stencil) { ID i = DEEP_INDEX; if (get_global_id(2) != b) out[i] = in[i] + 3 * in[i + a] + 5 * in[i + 700]; }

KERNEL(deep_groups)
{
    local uint tile[1024];
    ID i = DEEP_INDEX, l = (get_local_id(0) * get_local_size(1) + get_local_id(1)) * get_local_size(2) + get_local_id(2);
    uint own[4] = {in[i], in[i + 1], in[i + 2], in[i + b]};
    tile[l] = own[a % 4];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[i] = own[b % 4] + tile[get_local_size(0) * get_local_size(1) * get_local_size(2) - 1 - l];
}
