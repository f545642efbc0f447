/* The built-in device's dispatch table. It is made from the list of entry points, so that none can be left out. */
#include "runtime/core/object.h"
#include "runtime/cpu/extensions.h"
#include "runtime/cpu/launch/code/program.h"
#include "runtime/cpu/objects/entry_points.h"

/* The calls that other folders serve replace their rows. */
#pragma GCC diagnostic ignored "-Woverride-init"

const struct dispatch anycl__cpu_dispatch = {
#define STATUS(version, name, ...) .name = anycl__cpu_##name,
#define OBJECT(version, result, name, ...) .name = anycl__cpu_##name,
#define CUSTOM OBJECT
#define ABSENT(name)
#include "runtime/core/entry_points.def"

    CPU_PROGRAM_ENTRY_POINTS,
    .clGetExtensionFunctionAddress = anycl__find_extension,
    .clGetExtensionFunctionAddressForPlatform = anycl__find_platform_extension,
};
