/* Lets a bundle serve clCompileProgram and clLinkProgram on the built-in device, as a recording must.
 *
 * Each such step has a key, made from its source or from the keys of its inputs. A bundle holds a linked program under
 * its key. For an object or a library it holds a token: a program whose one image is empty, since bitcode must not
 * ship. A token says that the step succeeds, and passes its key on to the next. */
#ifndef ANYCL_RUNTIME_PROGRAMS_PARTS_H
#define ANYCL_RUNTIME_PROGRAMS_PARTS_H

#include "runtime/programs/translation.h"

/* Serves a request to compile or link from a registered bundle, or else with the compiler. The variant has the step's
 * key, and lives in the product's pool. */
cl_int anycl__translate_part(struct translation *translation, struct compiler_request request,
                             const struct bundle_program **variant, const struct bundle_image **image);

/* Compiles or links on any device, with nothing but the registered bundles. */
cl_int anycl__serve_part(struct translation *translation);

/* The translation's task as a request with no targets, in `pool`. Fails if one of its programs is a driver's own. */
cl_int anycl__describe_task(const struct translation *translation, struct pool *pool, struct compiler_request *request);

#endif
