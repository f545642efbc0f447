/* Most of a small program's front end is the start of clang. Programs tend to build many sources in a row, so from the
 * second on, a compiler is started for the next one. It waits only briefly. */
#ifndef ANYCL_RUNTIME_PROGRAMS_SOURCE_SPARE_H
#define ANYCL_RUNTIME_PROGRAMS_SOURCE_SPARE_H

#include "os/process.h"
#include "runtime/programs/source/compiler.h"

/* For each source that the compiler is to get. Returns NULL, or a process of that compiler for the caller to finish. */
struct os_process *anycl__spare_take(const struct pinned_compiler *compiler);

#endif
