/* The exported functions. Each calls its slot in the current table, which is the runtime's own or a watcher's. */
#include "runtime/core/export.h"

#include "os/environment.h"
#include "os/library.h"
#include "os/lock.h"
#include "runtime/api/entry_points.h"
#include "runtime/api/watch_variables.h"
#include "runtime/core/log.h"
#include "runtime/core/parameters.h"

#include <string.h>

enum { SLOT_COUNT = sizeof(struct dispatch) / sizeof(void *) };

typedef cl_int(CL_API_CALL *layer_starter)(cl_uint, const struct dispatch *, cl_uint *, const struct dispatch **);

static const struct dispatch own_table = {
#define STATUS(version, name, ...) .name = anycl__api_##name,
#define OBJECT(version, result, name, ...) .name = anycl__api_##name,
#define CUSTOM OBJECT
#define ABSENT(name)
#include "runtime/core/entry_points.def"
#undef STATUS
#undef OBJECT
#undef CUSTOM
};

static const struct dispatch *_Atomic current_table = &own_table;

static void load_watcher(void)
{
    const char *path = anycl__trusted_variable(WATCHER_VARIABLE);
    if (!path)
        return;
    char reason[256] = "it has refused";
    struct os_library *library = anycl__library_open(path, reason, sizeof reason);
    layer_starter start = library ? (layer_starter)anycl__library_function(library, "clInitLayer") : NULL;
    const struct dispatch *table = NULL;
    cl_uint count = 0;
    if (start && start(SLOT_COUNT, &own_table, &count, &table) == CL_SUCCESS && count == SLOT_COUNT)
        current_table = table;
    else
        anycl__log("the watcher %s is not used: %s", path, reason);
}

/* No program has a context before it has called one of these. A loader that takes this library for a driver calls
 * none of them, and loads the watcher itself. The compiler works the answer out. */
#define COMES_FIRST(name)                                                            \
    (strcmp(name, "clGetPlatformIDs") == 0 || strcmp(name, "clGetDeviceIDs") == 0 || \
     strcmp(name, "clCreateContext") == 0 || strcmp(name, "clCreateContextFromType") == 0)

static inline const struct dispatch *table_for(bool comes_first)
{
    static struct os_once once;
    if (comes_first)
        anycl__once(&once, load_watcher);
    return atomic_load_explicit(&current_table, memory_order_acquire);
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and names */
#define OBJECT(version, result, name, ...)                                       \
    result CL_API_CALL name(EACH(PARAMETER, __VA_ARGS__))                        \
    {                                                                            \
        return table_for(COMES_FIRST(#name))->name(EACH(ARGUMENT, __VA_ARGS__)); \
    }
/* NOLINTEND(bugprone-macro-parentheses) */
#define STATUS(version, name, ...) OBJECT(version, cl_int, name, __VA_ARGS__)
/* The two that take or return nothing are written out. */
#define WRITTEN_clUnloadCompiler , NOTHING
#define WRITTEN_clSVMFree , NOTHING
#define NOTHING(...)
#define SECOND(first, second, ...) second
#define CHOOSE(...) SECOND(__VA_ARGS__)
#define CUSTOM(version, result, name, ...) CHOOSE(WRITTEN_##name, OBJECT, )(version, result, name, __VA_ARGS__)
#include "runtime/core/entry_points.def"

cl_int CL_API_CALL clUnloadCompiler(void)
{
    return table_for(false)->clUnloadCompiler();
}

void CL_API_CALL clSVMFree(cl_context context, void *pointer)
{
    table_for(false)->clSVMFree(context, pointer);
}
