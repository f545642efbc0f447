/* One kernel for each method of vector/memory/plan.h. */

// after widen for x86-64-v3 without choose-parts,streaming, in contiguous.unmasked:
//   1 = load <8 x float>, ptr addrspace\(1\)
//   1 store <8 x float> .* ptr addrspace\(1\)
//   0 gather|scatter|load float
// after widen for x86-64-v4 without choose-parts,streaming, in contiguous.unmasked:
//   1 = load <16 x float>, ptr addrspace\(1\)
//   0 gather|scatter|load float
// after widen for x86-64-v4 without choose-parts,streaming, in contiguous.masked:
//   1 llvm.masked.load.v16f32
//   0 gather|scatter|load float
// after widen for aarch64 without choose-parts,streaming, in contiguous.unmasked:
//   1 = load <4 x float>, ptr addrspace\(1\)
//   0 gather|scatter|load float
kernel void contiguous(global const float *in, global float *out)
{
    out[get_global_id(0)] = in[get_global_id(0)];
}

// after widen for x86-64-v3 without choose-parts,streaming, in uniform.unmasked:
//   1 load float, ptr addrspace\(1\)
//   0 gather|load <8 x float>, ptr addrspace\(1\)
kernel void uniform(global const float *in, global float *out)
{
    out[get_global_id(0)] = in[7];
}

// after widen for x86-64-v3 without choose-parts,streaming, in shuffled.unmasked:
//   2 = load <8 x float>, ptr addrspace\(1\)
//   0 gather|load float|load <2 x float>
kernel void shuffled(global const float2 *in, global float *out)
{
    out[get_global_id(0)] = in[get_global_id(0)].x * in[get_global_id(0)].y;
}

// after widen for x86-64-v3 without choose-parts,streaming, in transposed.unmasked:
//   8 = load <4 x float>, ptr addrspace\(1\)
//   0 gather|load float
kernel void transposed(global const float4 *in, global float *out)
{
    out[get_global_id(0)] = exp(length(in[get_global_id(0)]));
}

/* Four bytes move as one word. */
// after widen for x86-64-v3 without choose-parts,streaming, in packed.unmasked:
//   1 = load <8 x i32>, ptr addrspace\(1\)
//   0 gather|load i8
kernel void packed(global const uchar4 *in, global float *out)
{
    float4 pixel = convert_float4(in[get_global_id(0)]);
    out[get_global_id(0)] = exp(pixel.x * pixel.y + pixel.z * pixel.w);
}

// after widen for x86-64-v3 without choose-parts,streaming, in pattern.unmasked:
//   2 = load <4 x float>, ptr addrspace\(1\)
kernel void pattern(global const float *in, global float *out)
{
    int x = get_global_id(0);
    out[x] = exp(in[x / 2]);
}

// after widen for x86-64-v4 without choose-parts,streaming, in butterfly.unmasked:
//   1 = load <16 x float>, ptr addrspace\(1\)
kernel void butterfly(global const float *in, global float *out, int distance)
{
    int x = get_global_id(0);
    out[x] = in[x ^ distance];
}

// after widen for x86-64-v4 without choose-parts,streaming, in table.unmasked:
//   2 = load <16 x i32>, ptr addrspace\(4\)
kernel void table(constant int *entries, global int *values)
{
    values[get_global_id(0)] = entries[values[get_global_id(0)] & 31];
}

// after widen for x86-64-v4 without choose-parts,streaming, in anywhere.unmasked:
//   1 llvm.masked.gather.v16f32
// after try-without-gathers for x86-64-v4 without choose-parts,streaming, in anywhere.unmasked.:
//   0 llvm.masked.gather
//   16 = load float, ptr addrspace\(1\)
kernel void anywhere(global const float *in, global const int *places, global float *out)
{
    out[get_global_id(0)] = exp(in[places[get_global_id(0)]]);
}

// after widen for x86-64-v3 without choose-parts, in streamed.unmasked:
//   2 store <8 x double> .*nontemporal|store <4 x double> .*nontemporal
kernel void streamed(global double2 *out, double x)
{
    out[get_global_id(0)] = (double2)(x * get_global_id(0), x);
}

/* The index counts bytes, and comes out of a loop that mirrors it at the border. */
// after widen for x86-64-v3 without choose-parts,streaming, in mirrored.unmasked:
//   1 = load <8 x float>, ptr addrspace\(1\)
kernel void mirrored(global const uchar *in, global float *out, int width, int offset)
{
    int x = (int)get_global_id(0) - 2;
    while (x < 0 || x >= width)
        x = x < 0 ? -x : 2 * width - 2 - x;
    out[get_global_id(0)] = exp(*(global const float *)(in + mad24(x, 4, offset)));
}

// after widen for x86-64-v3 without choose-parts,streaming, in stepped.unmasked:
//   1 llvm.masked.load.v8f32
kernel void stepped(global const float *in, global float *out, int n, int step, int offset)
{
    for (int i = get_global_id(0); i < n; i += get_global_size(0))
        out[i] = exp(in[i * step + offset]);
}

/* The window has room for pixels of three bytes, at twice the scale. */
// after widen for x86-64-v4 without choose-parts,streaming, in window.unmasked:
//   2 = load <16 x i32>, ptr addrspace\(1\)
//   2 anycl.opaque.3
// after widen for x86-64-v3 without choose-parts,streaming, in window.unmasked:
//   2 = load <8 x i32>, ptr addrspace\(1\)
kernel void window(global const uchar *in, global float *out, float scale, int offset)
{
    int x = get_global_id(0);
    out[x] = exp(length(convert_float3(vload3(0, in + mad24((int)(x * scale), 3, offset)))));
}

/* The gather keeps its 32-bit indices. The second one is for lanes at the end of a page. */
// after widen for x86-64-v4 without choose-parts,streaming, in bytes.unmasked:
//   2 llvm.masked.gather.v16i32
//   0 ptrtoint <16
kernel void bytes(global const uchar *in, global const int *places, global float *out)
{
    out[get_global_id(0)] = exp((float)in[places[get_global_id(0)] ^ 1]);
}

/* Both arrays are interleaved, and the pointer that chooses between them is tested. */
// after widen for x86-64-v4 without choose-parts,streaming, in chosen.unmasked:
//   2 store <16 x float> .* ptr addrspace\(7\)
//   1 = load <16 x float>, ptr addrspace\(7\)
kernel void chosen(global float *values, int n)
{
    float x = values[get_global_id(0)], first[64], second[64];
    for (int k = 0; k < n; k++) {
        first[k] = exp(x + k);
        second[k] = x * k;
    }
    values[get_global_id(0)] = (x > 0 ? first : second)[n / 2];
}

/* Each row is asked for once, but not the one that all rows of work-items share. */
// after widen for x86-64-v4 without choose-parts,streaming, in prefetched.unmasked:
//   2 call void @llvm.prefetch
kernel void prefetched(global const float *in, global const float *shared, global float *out, int n)
{
    int x = get_global_id(0), y = get_global_id(1);
    float sum = in[y * n + x] + in[y * n + x + 1];
    for (int k = 0; k < n; k++)
        sum += shared[k * n + x];
    out[y * n + x] = sum;
}

/* AVX2 has no masked load of bytes. The gathers are only for vectors that cross into another page. */
// after widen for x86-64-v3 without streaming, in masked_bytes.unmasked:
//   1 icmp ule i64 .*, 4064
//   4 = load <8 x i8>, ptr addrspace\(1\)
//   1 store <32 x i8>
kernel void masked_bytes(global const uchar *in, global const float *weights, global uchar *out)
{
    float weight = weights[get_global_id(0)];
    out[get_global_id(0)] = (int)(weight > 1 ? in[get_global_id(0)] * weight : weight) >> 3;
}

/* The inactive lanes' addresses are chosen without branches, which would be mispredicted. */
// after clean-up for x86-64-v4 without choose-parts,patterns,try-without-gathers,unmasked-variants, in some_records:
//   0 phi <4 x float>
//   16 = load <4 x float>
kernel void some_records(global const float4 *in, global const int *places, global float *out)
{
    int place = places[get_global_id(0)];
    if (place > 0)
        out[get_global_id(0)] = exp(length(in[place]));
}

/* The processor follows a few whole rows by itself. */
// after widen for x86-64-v4, in few_rows.unmasked:
//   0 call void @llvm.prefetch
//   + load <16 x float>
kernel void few_rows(global const float *a, global const float *b, global float *out)
{
    out[get_global_id(0)] = a[get_global_id(0)] + b[get_global_id(0)];
}

/* The stores form one group, although the table is read between them. */
// after widen for x86-64-v3 without choose-parts,streaming, in byte_table.unmasked:
//   4 llvm.x86.avx2.pshuf.b
//   1 store .*addrspace\(1\)
constant uchar alphabet[64] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+";
kernel void byte_table(global const uchar *in, global uchar *out)
{
    size_t i = get_global_id(0);
    uchar byte = in[i];
    out[2 * i] = alphabet[byte & 63];
    out[2 * i + 1] = alphabet[byte >> 2];
}

// after widen for x86-64-v3 without choose-parts, in like_components.unmasked:
//   1 llvm.uadd.sat.v(32|64)i8
kernel void like_components(global const uchar4 *in, global uchar4 *out)
{
    out[get_global_id(0)] = add_sat(in[get_global_id(0)], (uchar4)(1, 2, 3, 4));
}

// after widen for x86-64-v3 without choose-parts, in mirrored_records.unmasked:
//   3 load <8 x float>, ptr addrspace
kernel void mirrored_records(global const float *in, global float *out, long last)
{
    float3 colour = vload3(last - get_global_id(0), in);
    out[get_global_id(0)] = colour.x * colour.y + colour.z;
}

// after widen for x86-64-v3 without choose-parts,streaming, in warped.unmasked:
//   1 call void @llvm.prefetch
kernel void warped(global const float *in, global float *out)
{
    out[get_global_id(0)] = in[(int)(sqrt((float)get_global_id(0)) * 7)];
}

// after widen for x86-64-v3 without choose-parts, in stepping_sum.unmasked:
//   + load <8 x float>, ptr addrspace
kernel void stepping_sum(global const float *in, global float *out, long start, long step, uint count)
{
    float sum = 0;
    long i = start + get_global_id(0) * step;
    for (uint turn = 0; turn < count; turn++, i += 256 * step)
        sum += in[i];
    out[get_global_id(0)] = sum;
}

/* Three rounds of eight shuffles take the records apart, and as many put them together. */
// after widen for x86-64-v4 without choose-parts,streaming, in octets.unmasked:
//   0 shufflevector <(32|64|128) x
//   + shufflevector <16 x float> %[0-9]+, <16 x float> %[0-9]+, <16 x i32> <i32 1, i32 3, i32 5
kernel void octets(global const float8 *in, global float8 *out)
{
    float8 record = in[get_global_id(0)];
    out[get_global_id(0)] = record * record.s12345670;
}

/* The rows' starts are tested for wrapping around as a whole, and not in each turn. */
// after widen for x86-64-v3 without choose-parts, in walk_rows.unmasked:
//   + llvm.vector.reduce.umax
//   0 llvm.umax
kernel void walk_rows(global const float *matrix, global float *sums, uint length)
{
    uint row = get_global_id(0);
    float sum = 0;
    for (uint k = 0; k < length; k++)
        sum += matrix[row * length + k];
    sums[row] = sum;
}

/* A reduction's step stores whole vectors, which the next step's loads can take before they reach the cache. */
// after widen for x86-64-v4, in halve.unmasked:
//   0 llvm.masked.store
//   + store <16 x float>
kernel void halve(local float *sums, int half_count)
{
    int id = get_local_id(0);
    if (id < half_count)
        sums[id] += sums[id + half_count];
}

/* Each part takes its eight pixels from two blocks of 16 bytes. */
// after widen for x86-64-v3, in brightness.unmasked:
//   8 load <16 x i8>
//   0 load <8 x i8>
kernel void brightness(global const uchar *pixels, global float *out)
{
    size_t i = get_global_id(0);
    out[i] = 0.3f * pixels[3 * i] + 0.6f * pixels[3 * i + 1] + 0.1f * pixels[3 * i + 2];
}

/* Three clamped neighbours in each of two rows. */
// after widen for x86-64-v3 without choose-parts,streaming, in clamped_rows.unmasked:
//   2 call void @llvm.prefetch
kernel void clamped_rows(global const float *in, global float *out, int n)
{
    int x = get_global_id(0), y = get_global_id(1), left = max(x - 1, 0), right = min(x + 1, n - 1);
    global const float *row = in + y * n, *next = in + (y + 1) * n;
    out[y * n + x] = row[left] + row[x] + row[right] + next[left] + next[x] + next[right];
}
