/* Reduces each column. A work-item takes a piece of each of up to CPU_COLUMN_SHARE columns, and reads it row by row.
 * Unless the values must be met in order, it takes STACKED rows of a narrow matrix as one, to fill its vectors. */

#define NARROWEST 32
#define STACKED 32
#define VALUE(index, row, column, fits) TOTAL_OF(ELEMENT_AT(index, row, column, fits), row)

CHUNK_KERNEL void anycl_reduce(TARGET, long length, long piece, long parts, long share, PARAMETERS)
{
    const long count = extents.count;
    long part = OWN_CHUNK % parts, first = OWN_CHUNK / parts * share, width = min(share, outputs - first);
    long row = part * piece, end = min(row + piece, length);
    TOTAL totals[CPU_COLUMN_SHARE];
    for (long place = 0; place < width; place++)
        totals[place] = IDENTITY;
#ifndef IN_ORDER
    if (outputs < NARROWEST && end - row >= 4 * STACKED) {
        int rows[NARROWEST * STACKED], columns[NARROWEST * STACKED];
        for (uint place = 0; place < STACKED * width; place++) {
            totals[place] = IDENTITY;
            rows[place] = place / (uint)width;
            columns[place] = place % (uint)width;
        }
        for (; row + STACKED <= end; row += STACKED) {
            for (long place = 0; place < STACKED * width; place++)
                totals[place] = COMBINE(totals[place], VALUE(row * outputs + place, row + rows[place], columns[place], false));
        }
        for (long stack = width; stack < STACKED * width; stack += width) {
            for (long place = 0; place < width; place++)
                totals[place] = COMBINE(totals[place], totals[stack + place]);
        }
    }
#endif
    for (; row < end && COLUMNS_FIT; row++) {
        for (long place = 0; place < width; place++)
            totals[place] = COMBINE(totals[place], VALUE(row * outputs + first + place, row, first + place, true));
    }
    for (; row < end; row++) {
        for (long place = 0; place < width; place++)
            totals[place] = COMBINE(totals[place], VALUE(row * outputs + first + place, row, first + place, false));
    }
    if (parts > 1) {
        for (long place = 0; place < width; place++)
            partials[part * outputs + first + place] = totals[place];
    } else {
        for (long place = 0; place < width; place++)
            output[output_offset + first + place] = RESULT_OF(totals[place]);
    }
}
