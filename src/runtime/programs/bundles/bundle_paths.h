/* The files that ANYCL_BUNDLES stands for. */
#ifndef ANYCL_RUNTIME_PROGRAMS_BUNDLES_BUNDLE_PATHS_H
#define ANYCL_RUNTIME_PROGRAMS_BUNDLES_BUNDLE_PATHS_H

#include "os/file.h"

/* Adds them in order, with each folder's .clb files in its place. What cannot be listed is added as it is, to fail
 * when it is read. Returns false if memory ran out. */
bool anycl__list_bundle_paths(struct os_names *files);

#endif
