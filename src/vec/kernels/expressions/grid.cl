/* An element's place in a matrix or a grid. The members are ints, which a compiler converts and divides faster. */

typedef struct {
    int LAYER_, ROW_, COLUMN_, LAYERS_, ROWS_, COLUMNS_;
    long column;
    bool fits; /* there is one layer, and every vector that is indexed by COLUMN has an element for each column */
} anycl_place;

/* In a kernel's own loop, an index that is clamped would be a gather. */
#define anycl_column_index(index, count) (anycl_here.fits ? anycl_here.column : anycl_integer_index(index, count))

/* `line` counts the rows of all layers. */
static inline anycl_place anycl_place_at(long line, long column, long layers, long rows, long columns, bool fits)
{
    uint layer = !fits && layers > 1 ? (uint)line / (uint)rows : 0;
    anycl_place place = {layer, (uint)line - layer * (uint)rows, column, layers, rows, columns, column, fits};
    return place;
}

static inline anycl_place anycl_place_of(long index, long count, long layers, long rows, long columns)
{
    long line = count <= INT_MAX ? (uint)index / (uint)columns : index / columns;
    return anycl_place_at(line, index - line * columns, layers, rows, columns, false);
}
