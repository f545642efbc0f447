/* Replaces the source of bundled programs with stubs: see bundle/source/stubs.h. */
#ifndef ANYCL_CLI_SEALING_SOURCES_H
#define ANYCL_CLI_SEALING_SOURCES_H

#include "cli/sealing/search.h"

/* `view` is a copy of the file in which all that must not be touched is zero, and which this changes. Each source that
 * is left in the search has been sealed there. The log gets a warning for all that could not be. */
void seal_sources(struct source_search *search, unsigned char *view, struct buffer *log);

#endif
