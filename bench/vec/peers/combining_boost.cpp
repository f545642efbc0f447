/* Reductions into vectors, and selection, as a user of Boost.Compute writes them, on its default device. It has no
 * reduction along an axis, so that is a kernel with a work-item and a loop for each output. */
#include "../combining.h"

#include <boost/compute.hpp>

namespace compute = boost::compute;

namespace
{

const char source[] = BOOST_COMPUTE_STRINGIZE_SOURCE(
    kernel void sum_rows(global float *y, global const float *x, int length) {
        int row = get_global_id(0);
        float sum = 0;
        for (int column = 0; column < length; column++)
            sum += x[row * length + column];
        y[row] = sum;
    } kernel void sum_columns(global float *y, global const float *x, int length) {
        int column = get_global_id(0), columns = get_global_size(0);
        float sum = 0;
        for (int row = 0; row < length; row++)
            sum += x[row * columns + column];
        y[column] = sum;
    });

struct data {
    compute::vector<float> x, sorted_x, y;
    compute::vector<int32_t> keys, sorted_keys, distinct_keys;
};

/* Never freed at exit, when a driver may already be gone. */
data *loaded;

void sum_along(bool by_rows)
{
    static auto *program =
        new compute::program(compute::program::build_with_source(source, compute::system::default_context()));
    static auto *rows = new compute::kernel(*program, "sum_rows"),
                *columns = new compute::kernel(*program, "sum_columns");
    compute::kernel &kernel = by_rows ? *rows : *columns;
    kernel.set_args(loaded->y, loaded->x, static_cast<int>(loaded->x.size() / loaded->y.size()));
    compute::system::default_queue().enqueue_1d_range_kernel(kernel, 0, loaded->y.size(), 0);
}

void sum_by(compute::vector<int32_t> &keys, compute::vector<float> &values)
{
    compute::reduce_by_key(keys.begin(), keys.end(), values.begin(), loaded->distinct_keys.begin(), loaded->y.begin());
}

} // namespace

void combining_load(const float *values, const int32_t *keys, size_t count, size_t outputs)
{
    delete loaded;
    loaded = new data{{values, values + count}, compute::vector<float>(count),   compute::vector<float>(outputs),
                      {keys, keys + count},     compute::vector<int32_t>(count), compute::vector<int32_t>(outputs)};
}

size_t combining_run(operation chosen)
{
    size_t count = loaded->y.size();
    if (chosen == SUM_ROWS || chosen == SUM_COLUMNS) {
        sum_along(chosen == SUM_ROWS);
    } else if (chosen == SUM_BY_SORTED_KEYS) {
        sum_by(loaded->keys, loaded->x);
    } else if (chosen == SUM_BY_KEYS) {
        compute::copy(loaded->keys.begin(), loaded->keys.end(), loaded->sorted_keys.begin());
        compute::copy(loaded->x.begin(), loaded->x.end(), loaded->sorted_x.begin());
        compute::sort_by_key(loaded->sorted_keys.begin(), loaded->sorted_keys.end(), loaded->sorted_x.begin());
        sum_by(loaded->sorted_keys, loaded->sorted_x);
    } else {
        count = compute::copy_if(loaded->x.begin(), loaded->x.end(), loaded->y.begin(), compute::lambda::_1 > 0) -
                loaded->y.begin();
    }
    compute::system::finish();
    return count;
}

void combining_read(float *output)
{
    compute::copy(loaded->y.begin(), loaded->y.end(), output);
}
