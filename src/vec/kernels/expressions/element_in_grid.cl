/* How a kernel calls an expression that uses its place. One that knows the row and the column spares it a division. */

#define SIDES extents.layers, extents.rows, extents.columns
#define ELEMENT(index) anycl_element(index, count, anycl_place_of(index, count, SIDES) ARGUMENTS)
#define ELEMENT_AT(index, line, column, fits) anycl_element(index, count, anycl_place_at(line, column, SIDES, fits) ARGUMENTS)
