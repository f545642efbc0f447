/* One program for each precision serves every transform, whatever its length. */
#include "vec/generator/fft.h"

#include "vec/generator/source.h"
#include "vec/generator/type.h"

static void add(struct vec_source *source, const char *name)
{
    anycl__vec_print(&source->text, "%s\n",
                     anycl__vec_field(anycl__vec_template(anycl__vec_fft_templates, name), FIELD_TEMPLATE_TEXT));
}

static void add_cpu_kernel(struct vec_source *source, int width)
{
    anycl__vec_define(source, "ON_CPU", "1");
    anycl__vec_define_number(source, "WIDTH", width);
    anycl__vec_define_number(source, "MOST_POINTS", CPU_MOST_POINTS);
    anycl__vec_define_number(source, "GREATEST_RADIX", CPU_GREATEST_RADIX);
    anycl__vec_add_template(source, "chunk");
    add(source, "butterflies");
    add(source, "stage_cpu");
}

static void add_gpu_kernels(struct vec_source *source, int real_size)
{
    anycl__vec_define_number(source, "TILE_POINTS", GPU_TILE_BYTES / (2 * real_size));
    anycl__vec_define_number(source, "FINE_BITS", GPU_FINE_BITS);
    add(source, "butterflies");
    add(source, "stage_gpu");
    add(source, "stage_gpu_16");
}

bool anycl__vec_generate_fft(const struct anycl__descriptor *site, const struct anycl__function *functions, int variant,
                             struct vec_source *source)
{
    (void)functions;
    bool doubles = has_double_parts(site->result_type);
    *source = (struct vec_source){.traits = doubles ? NEEDS_DOUBLES : FLOATS_SUFFICE};
    if (doubles)
        anycl__vec_add_template(source, "doubles");
    anycl__vec_define(source, "REAL", doubles ? "double" : "float");
    anycl__vec_define_number(source, "MOST_PASSES", FFT_MOST_PASSES);
    add(source, "stage");
    int real_size = doubles ? 8 : 4;
    if ((variant & VARIANT_FAMILY) == FAMILY_CPU)
        add_cpu_kernel(source, (variant & VARIANT_WIDE ? CPU_WIDE_VECTOR_BYTES : CPU_VECTOR_BYTES) / real_size);
    else
        add_gpu_kernels(source, real_size);
    anycl__vec_add_template(source, "plane");
    add(source, "pointwise");
    if (source->text.failed)
        anycl__vec_refuse(source, "out of memory");
    return !source->problem[0];
}
