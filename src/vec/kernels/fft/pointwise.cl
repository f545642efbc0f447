/* The steps around a transform that treat each number alone. A line is a run: its input has `input_length` points and
 * its output `output_length`, each of `inner` numbers. An offset into reals counts reals. */

#define POINTWISE_PARAMETERS \
    global PAIR *output, long output_offset, long output_length, global const PAIR *input, long input_offset, \
    long input_length, global const PAIR *table, long lines, long inner, int mode, REAL sign, REAL scale

/* For Bluestein's algorithm: multiplies by the table or its conjugate, and pads with zeros or cuts short. */
kernel void anycl_modulate(POINTWISE_PARAMETERS)
{
    long index = get_global_id(0);
    FOR_OWN_LINES(line, lines) {
        PAIR z = 0;
        if (index < min(input_length, output_length) * inner) {
            PAIR factor = inner == 1 ? table[index] : table[index / inner];
            z = multiply(input[input_offset + line * input_length * inner + index], factor * (PAIR)(scale, scale * sign));
        }
        if (index < output_length * inner)
            output[output_offset + line * output_length * inner + index] = z;
    }
}

/* Between the transform of 2 h reals, and that of the same bytes taken as h complex numbers. The table has the first
 * roots of unity of order 2 h. The spectrum of reals has no imaginary part at either end. */
kernel void anycl_untangle(POINTWISE_PARAMETERS)
{
    long index = get_global_id(0), half_length = min(input_length, output_length);
    FOR_OWN_LINES(line, lines) {
        if (index < half_length) {
            global const PAIR *from = input + input_offset + line * input_length;
            global PAIR *to = output + output_offset + line * output_length;
            PAIR own = from[index], root = table[index], result;
            if (index > 0) {
                PAIR opposite = from[half_length - index] * (PAIR)(1, -1);
                result = (own + opposite + multiply(own - opposite, (PAIR)(root.y, -root.x * sign))) / 2;
            } else if (sign > 0) {
                result = (PAIR)(own.x + own.y, 0);
                to[half_length] = (PAIR)(own.x - own.y, 0);
            } else {
                result = (PAIR)(own.x + from[half_length].x, own.x - from[half_length].x) / 2;
            }
            to[index] = result;
        }
    }
}

/* For reals that cannot be taken in pairs, as enum conversion has it: from reals, to reals, or between half a spectrum
 * and a whole one. */
kernel void anycl_convert(POINTWISE_PARAMETERS)
{
    long index = get_global_id(0);
    FOR_OWN_LINES(line, lines) {
        long from = input_offset + line * input_length, to = output_offset + line * output_length + index;
        if (index >= output_length)
            return;
        if (mode == 0)
            output[to] = (PAIR)(((global const REAL *)input)[from + index], 0);
        else if (mode == 1)
            ((global REAL *)output)[to] = input[from + index].x;
        else if (index < input_length)
            output[to] = input[from + index];
        else
            output[to] = input[from + output_length - index] * (PAIR)(1, -1);
    }
}
