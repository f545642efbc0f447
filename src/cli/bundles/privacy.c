/* Marks programs as private. */
#include "cli/bundles/privacy.h"

#include "bundle/format/protocol.h"
#include "cli/command.h"

bool make_private(struct bundle_program *programs, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        programs[i].flags |= PROGRAM_IS_PRIVATE;
        if (programs[i].flags & PROGRAM_HAS_DEBUG_INFO)
            return !fail("program '%s' was built with --debug, so it cannot be in a private bundle", programs[i].name);
        for (uint32_t j = 0; j < programs[i].image_count; j++)
            if (programs[i].images[j].kind == IMAGE_SOURCE)
                return !fail("program '%s' was built --with-source, so it cannot be in a private bundle",
                             programs[i].name);
    }
    return true;
}
