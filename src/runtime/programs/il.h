/* Programs from SPIR-V. Each is a program from source, whose text is made when it is built: see bundle/source/il.h. */
#ifndef ANYCL_RUNTIME_PROGRAMS_IL_H
#define ANYCL_RUNTIME_PROGRAMS_IL_H

#include "runtime/programs/bundles/profile.h"
#include "runtime/programs/program.h"

/* Whether SPIR-V can be built here: by anycl with its translator, or from a bundle that was made of some. */
bool anycl__can_build_il(void);

/* Whether the runtime builds SPIR-V for a vendor's device, in place of its driver. */
bool anycl__supplies_il(const struct device_profile *device);

/* The text of the program as its constants stand now. */
void anycl__program_il_text(struct program *program, struct buffer *text);

/* From cl_khr_spirv_queries, which is newer than Debian 12's headers. */
enum { DEVICE_SPIRV_INSTRUCTION_SETS = 0x12B9, DEVICE_SPIRV_EXTENSIONS, DEVICE_SPIRV_CAPABILITIES };

/* The queries of devices about intermediate languages. Their answers are empty unless SPIR-V can be built. */
bool anycl__is_il_query(cl_device_info name);
cl_int anycl__reply_il_query(cl_device_info name, bool has_sub_groups, struct info_reply reply);

/* Each replies with a list of extensions, and then those for SPIR-V if that can be built. */
cl_int anycl__reply_with_il_extensions(const char *list, struct info_reply reply);
cl_int anycl__reply_with_versioned_il_extensions(struct bytes list, struct info_reply reply);

#endif
