/* More and more groups are run until the time is long enough to trust. The kernel is told the sizes of the whole
 * launch, so each group does its usual work. What any launch costs, however small, is left out. */
#include "sampling.h"

#include "execution.h"

#include <math.h>
#include <stdio.h>

enum { USUAL_GROUP = 16, GROWTH = 4 };

static const double enough_seconds = 0.15;

static cl_program build_for_part(const struct device *device, const struct range *whole, const char *path,
                                 const char *options)
{
    char source[8192];
    snprintf(source, sizeof source,
             "#define get_global_size(d) ((size_t)((d) == 0 ? %zu : (d) == 1 ? %zu : %zu))\n"
             "#define get_num_groups(d) (get_global_size(d) / get_local_size(d))\n"
             "kernel void do_nothing(void) {}\n"
             "#include \"%s\"\n",
             whole->global[0], whole->dimensions > 1 ? whole->global[1] : 1,
             whole->dimensions > 2 ? whole->global[2] : 1, path);
    cl_int error = CL_SUCCESS;
    cl_program program = device->CreateProgramWithSource(device->context, 1, (const char *[]){source}, NULL, &error);
    require_success(error, "clCreateProgramWithSource");
    CALL(device, BuildProgram, program, 1, &device->id, options, NULL, NULL);
    return program;
}

/* Sets the range to about that many groups, and returns its share of the whole. */
static double take_groups(const struct range *whole, size_t count, struct range *part)
{
    double share = 1;
    for (unsigned d = 0; d < whole->dimensions; d++) {
        size_t unit = whole->local[0] ? whole->local[d] : d == 0 ? USUAL_GROUP : 1;
        part->global[d] = count * unit < whole->global[d] ? count * unit : whole->global[d];
        count = count * unit / part->global[d];
        share *= (double)part->global[d] / (double)whole->global[d];
    }
    return share;
}

static double time_nothing(const struct device *device, cl_kernel kernel)
{
    double start = cpu_seconds_now();
    CALL(device, EnqueueNDRangeKernel, device->queue, kernel, 1, NULL, &(size_t){1}, NULL, 0, NULL, NULL);
    CALL(device, Finish, device->queue);
    return cpu_seconds_now() - start;
}

double estimate_first_launch(const struct device *device, struct workload *workload, const char *path,
                             const char *build_options)
{
    static struct execution execution;
    const struct range whole = workload->launches[0].range;
    workload->launch_count = 1;
    cl_program program = build_for_part(device, &whole, path, build_options);
    execution_create(&execution, device, workload);
    execution_bind(&execution, program);
    execution_write_inputs(&execution);
    double fixed = time_nothing(device, device_create_kernel(device, program, "do_nothing"));
    for (size_t count = 1;; count *= GROWTH) {
        double share = take_groups(&whole, count, &workload->launches[0].range);
        double seconds = execution_run(&execution) - fixed;
        if (share == 1 || seconds >= fmax(enough_seconds, 2 * fixed))
            return seconds / share;
    }
}
