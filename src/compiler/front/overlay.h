/* Shows clang a source's virtual files in place of what is on disk, through its -ivfsoverlay. */
#ifndef ANYCL_COMPILER_FRONT_OVERLAY_H
#define ANYCL_COMPILER_FRONT_OVERLAY_H

#include "compiler/front/source.h"
#include "compiler/support/temporary_file.h"

struct overlay {
    struct temporary_file description; /* has no path if there are no virtual files */
    struct temporary_file *files;
    size_t file_count;
};

/* Remove it whatever the outcome. */
bool overlay_create(struct overlay *overlay, const struct source *source, struct buffer *log);
void overlay_remove(struct overlay *overlay);

#endif
