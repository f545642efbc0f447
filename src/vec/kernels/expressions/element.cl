/* How a kernel calls the expression. One that computes with INDEX gets a second copy, in which the compiler knows that
 * INDEX and COUNT are ints and not negative: converting and dividing longs is several times slower. */

#ifdef COMPUTES_WITH_INDEX
#define NARROW(number) max((int)(number), 0)
#define ELEMENT(index) \
    (count <= INT_MAX ? anycl_element(NARROW(index), NARROW(count) ARGUMENTS) : anycl_element(index, count ARGUMENTS))
#else
#define ELEMENT(index) anycl_element(index, count ARGUMENTS)
#endif
