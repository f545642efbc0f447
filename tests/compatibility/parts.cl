// The source of recording-1.clb. Its keys are in the bundle, so it must not change by a byte.
kernel void answer(global int *result) { *result = VALUE; }
