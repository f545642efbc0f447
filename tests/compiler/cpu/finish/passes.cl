/* LLVM would convert each lane on its own for x86. AArch64's instruction saturates. */
// after lower-extremes for x86-64-v3 without choose-parts, in conversion.unmasked:
//   1 fptosi <8 x float>
//   0 fptosi.sat
// after lower-extremes for aarch64 without choose-parts, in conversion.unmasked:
//   1 fptosi.sat.v4i32
kernel void conversion(global const float *in, global int *out)
{
    out[get_global_id(0)] = in[get_global_id(0)];
}

/* A clamped value fits, and needs no saturation. */
// after lower-extremes for x86-64-v3 without choose-parts, in clamped_conversion.unmasked:
//   1 fptosi <8 x float>
//   0 fcmp ord
kernel void clamped_conversion(global const float *in, global int *out)
{
    out[get_global_id(0)] = floor(clamp(in[get_global_id(0)], 0.0f, 1.0f) * 255 + 0.5f);
}

/* One thread runs the whole group. */
// after simplify-local-atomics for x86-64-v3, in local_counts.unmasked:
//   0 atomicrmw
// after expand-late-copies for x86-64-v3, in local_counts.unmasked:
//   + atomicrmw
kernel void local_counts(global const float *in, local int *counts)
{
    atomic_inc(counts + (int)exp(in[get_global_id(0)]));
}
