/* What follows an image's segments in its file: how to unwind its functions, their names, and any debug information. */
#ifndef ANYCL_COMPILER_LINKER_ANNEX_H
#define ANYCL_COMPILER_LINKER_ANNEX_H

#include "bundle/format/sections.h"
#include "compiler/linker/objects.h"

/* A function's symbol is kept only if its name has this, and is cut there. So no name gets out by accident. */
#define END_OF_SHOWN_NAME ".shown."

/* The reached sections must have their places, and `sections` must describe them. Ends the file with their table. */
bool write_annex(struct objects *objects, struct image_sections *sections, struct buffer *file, struct buffer *log);

#endif
