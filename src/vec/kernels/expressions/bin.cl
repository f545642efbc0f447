/* The bin of a histogram that a value falls in. A NaN falls in none. */

#define ANYCL_BIN static inline __attribute__((overloadable)) long anycl_bin

ANYCL_BIN(int value) { return value; }
ANYCL_BIN(uint value) { return value; }
ANYCL_BIN(long value) { return value; }
ANYCL_BIN(ulong value) { return as_long(value); }
ANYCL_BIN(float value) { return value >= 0 && value < 0x1p32f ? (long)(uint)value : -1; }
#ifdef ANYCL_DOUBLES
ANYCL_BIN(double value) { return value >= 0 && value < 0x1p32 ? (long)(uint)value : -1; }
#endif
