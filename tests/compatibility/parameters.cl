#define SCALE 1.0f
#ifndef STEP
#define STEP 1
#endif
#if 1
#define BASE 1l
#endif
kernel void answer(global long *out) { *out = BASE + (1000 + get_global_id(0)) / STEP + (long)(SCALE * 8); }
