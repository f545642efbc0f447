/* Compares and copies boxes, row by row. */
#include "runtime/cpu/memory/box.h"

#include <string.h>

/* Rows rise in address, so this is the merge of two sorted lists. */
bool anycl__places_overlap(struct box box, const struct place *first, const struct place *second)
{
    uint64_t row_count = box.row_count * box.slice_count;
    if ((uintptr_t)row_start(box, first, row_count - 1) + box.row_size <= (uintptr_t)second->start ||
        (uintptr_t)row_start(box, second, row_count - 1) + box.row_size <= (uintptr_t)first->start)
        return false;
    for (uint64_t i = 0, j = 0; i < row_count && j < row_count;) {
        uintptr_t one = (uintptr_t)row_start(box, first, i), other = (uintptr_t)row_start(box, second, j);
        if (one + box.row_size <= other)
            i++;
        else if (other + box.row_size <= one)
            j++;
        else
            return true;
    }
    return false;
}

void anycl__copy_box(struct box box, const struct place *target, const struct place *source)
{
    for (uint64_t row = 0; row < box.row_count * box.slice_count; row++)
        memcpy(row_start(box, target, row), row_start(box, source, row), box.row_size);
}
