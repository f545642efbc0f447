/* Reads and writes single pixels. A place is a column, a row, and a slice or layer. */
#ifndef ANYCL_BUILTINS_CPU_PIXELS_H
#define ANYCL_BUILTINS_CPU_PIXELS_H

#include "builtins/cpu/abi.h"
#include "builtins/overloads.h"

typedef constant struct abi_image *image_pointer;

/* Where `inside` is false these touch no memory, and give the border's colour. Signed and unsigned integers are read
 * and written alike, as the image's format tells them apart. */
float4 __read_floats(image_pointer image, int3 place, bool inside);
int4 __read_integers(image_pointer image, int3 place, bool inside);

/* An image of one float for each pixel can be filtered before its channel is spread over a colour. */
bool __has_one_float(image_pointer image);
float __read_one_float(image_pointer image, int3 place);
float4 __spread_one_float(image_pointer image, float channel);

void __write_floats(image_pointer image, int3 place, float4 color);
void __write_integers(image_pointer image, int3 place, int4 color);

#endif
