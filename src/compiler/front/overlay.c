/* Writes the YAML that describes an overlay. */
#include "compiler/front/overlay.h"

#include "compiler/support/memory.h"

#include <stdlib.h>

static void append_quoted(struct buffer *yaml, const char *text)
{
    anycl__buffer_append_text(yaml, "\"");
    for (const char *c = text; *c; c++) {
        if (*c == '"' || *c == '\\' || (unsigned char)*c < ' ')
            anycl__buffer_printf(yaml, "\\x%02x", (unsigned)*c);
        else
            anycl__buffer_append(yaml, c, 1);
    }
    anycl__buffer_append_text(yaml, "\"");
}

static void append_entry(struct buffer *yaml, const char *path, const char *contents_path)
{
    anycl__buffer_append_text(yaml, "{type: file, name: ");
    append_quoted(yaml, path);
    anycl__buffer_append_text(yaml, ", external-contents: ");
    append_quoted(yaml, contents_path);
    anycl__buffer_append_text(yaml, "},\n");
}

bool overlay_create(struct overlay *overlay, const struct source *source, struct buffer *log)
{
    *overlay = (struct overlay){.files = allocate(source->virtual_file_count, sizeof *overlay->files)};
    if (!source->virtual_file_count)
        return true;
    struct buffer yaml = {0};
    anycl__buffer_append_text(&yaml, "{version: 0, use-external-names: false, case-sensitive: true, roots: [\n");
    bool created = true;
    for (size_t i = 0; i < source->virtual_file_count && created; i++) {
        const struct virtual_file *file = &source->virtual_files[i];
        created = temporary_create(&overlay->files[overlay->file_count++], file->text.data, file->text.size, log);
        if (created)
            append_entry(&yaml, file->path, overlay->files[i].path);
    }
    anycl__buffer_append_text(&yaml, "]}\n");
    created = created && temporary_create(&overlay->description, buffer_contents(&yaml), yaml.size, log);
    anycl__buffer_free(&yaml);
    return created;
}

void overlay_remove(struct overlay *overlay)
{
    temporary_remove(&overlay->description);
    for (size_t i = 0; i < overlay->file_count; i++)
        temporary_remove(&overlay->files[i]);
    free(overlay->files);
}
