/* The algorithms as a user of Boost.Compute writes them, on its default device. */
#include "../library.h"

#include <boost/compute.hpp>

namespace compute = boost::compute;

namespace
{

struct any_data {
    virtual ~any_data() = default;
    virtual void reset() = 0;
    virtual double run(algorithm chosen) = 0;
    virtual void read(void *host_output, uint32_t *host_values) = 0;
};

template <typename number> struct data : any_data {
    compute::vector<number> input, output, total;
    compute::vector<uint32_t> values;

    data(const void *numbers, size_t count)
        : input(static_cast<const number *>(numbers), static_cast<const number *>(numbers) + count), output(count),
          total(1), values(count)
    {
    }

    void reset() override
    {
        compute::copy(input.begin(), input.end(), output.begin());
        compute::iota(values.begin(), values.end(), 0U);
    }

    double run(algorithm chosen) override
    {
        number result = 0;
        if (chosen == SUM)
            compute::reduce(input.begin(), input.end(), &result);
        else if (chosen == DOT) /* inner_product adds floats in order, on one work-item */
            compute::transform_reduce(input.begin(), input.end(), output.begin(), total.begin(),
                                      compute::multiplies<number>(), compute::plus<number>());
        else if (chosen == MAXIMUM)
            compute::reduce(input.begin(), input.end(), &result, compute::max<number>());
        else if (chosen == INDEX_OF_MAXIMUM)
            return static_cast<double>(compute::max_element(input.begin(), input.end()) - input.begin());
        else if (chosen == SCAN)
            compute::inclusive_scan(input.begin(), input.end(), output.begin());
        else if (chosen == SORT)
            compute::sort(output.begin(), output.end());
        else
            compute::sort_by_key(output.begin(), output.end(), values.begin());
        if (chosen == DOT)
            compute::copy(total.begin(), total.end(), &result);
        return result;
    }

    void read(void *host_output, uint32_t *host_values) override
    {
        compute::copy(output.begin(), output.end(), static_cast<number *>(host_output));
        compute::copy(values.begin(), values.end(), host_values);
    }
};

/* Never freed at exit, when a driver may already be gone. */
any_data *loaded;

} // namespace

void library_load(element type, const void *numbers, size_t count)
{
    delete loaded;
    if (type == FLOATS)
        loaded = new data<float>(numbers, count);
    else if (type == DOUBLES)
        loaded = new data<double>(numbers, count);
    else
        loaded = new data<int32_t>(numbers, count);
    library_reset();
}

void library_reset()
{
    loaded->reset();
    compute::system::finish();
}

double library_run(algorithm chosen)
{
    double result = loaded->run(chosen);
    compute::system::finish();
    return result;
}

void library_read(void *output, uint32_t *values)
{
    loaded->read(output, values);
}
