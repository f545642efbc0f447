/* The median, by sorting. */
#include "median.h"

#include <math.h>
#include <stdlib.h>

static int compare_numbers(const void *first, const void *second)
{
    double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

double median(double *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (isnan(numbers[i]))
            return NAN;
    qsort(numbers, count, sizeof *numbers, compare_numbers);
    return numbers[count / 2];
}
