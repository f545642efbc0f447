/* Macros whose values come later: see docs/parameters.md. To clang, entry K of the list is the macro ENTRY_MACRO "K",
 * which expands to something of the right type that is not a constant. */
#ifndef ANYCL_COMPILER_FRONT_PARAMETERS_PARAMETERS_H
#define ANYCL_COMPILER_FRONT_PARAMETERS_PARAMETERS_H

#include "bundle/source/parameters/parameters.h"
#include "compiler/front/front.h"
#include "compiler/front/source.h"

#define ENTRY_MACRO "__ANYCL_PARAMETER_"
#define PARAMETER_ANNOTATION "anycl.parameter"

/* declarations.c: reads a comma list of NAME:TYPE, or NULL, into outer entries. `log` says what is wrong. */
bool read_declarations(const char *text, struct pool *pool, struct parameter_list *list, struct buffer *log);

/* definitions.c: makes the input's parameters stand for themselves in the source, which is open. Gives the program its
 * list, in `pool`, and a key and options without their values. */
bool source_take_parameters(struct source *source, const struct build_input *input, struct pool *pool,
                            struct bundle_program *program, struct buffer *log);

/* Appends a value of that type, given an expression that has its bits as a uint or a ulong. */
void write_typed_value(uint32_t type, const char *bits, struct buffer *text);

/* Appends the directives that flattened source needs before it. It then has the tokens that patches.c looks for. */
void write_parameter_prelude(const struct source *source, struct buffer *text);

/* uses.c: takes the outcome of a run of clang whose messages start at `log_start`. Explains a failure that comes from a
 * parameter, and fails a success that has made a string of one. */
bool check_parameter_uses(struct source *source, const struct front_target *target, bool is_compiled, size_t log_start,
                          struct buffer *log);

/* Gives clang's module the calls of analysis/parameters.h. */
bool call_parameters(LLVMModuleRef module, struct buffer *log);

#endif
