/* The registered bundles, those of ANYCL_BUNDLES included, behind one lock. Any of them may be unregistered and
 * unmapped while the lock is free, so no pointer into one may be kept: lookup.h hands out copies. */
#ifndef ANYCL_RUNTIME_PROGRAMS_BUNDLES_REGISTRY_H
#define ANYCL_RUNTIME_PROGRAMS_BUNDLES_REGISTRY_H

#include "bundle/format/bundle.h"

struct registered_bundle {
    struct registered_bundle *next;
    struct bundle bundle; /* its programs' names and options are the registry's own copies */
    bool is_linked;       /* it registered itself, so its place among such bundles is an accident */
};

struct registry {
    struct registered_bundle *first; /* best first: ANYCL_BUNDLES in order, the latest registered, the linked */
    /* For explanations, since generated code and variables have nobody to tell. */
    const char *refusal;     /* why a bundle was last refused, in words that follow "the bundle", or NULL */
    char unusable_path[256]; /* the first of ANYCL_BUNDLES that gave nothing, or "" */
};

/* Takes the lock, and reads ANYCL_BUNDLES if that is still to do. Returns NULL, without the lock, if memory ran out. */
const struct registry *anycl__registry_open(void);
void anycl__registry_close(void);

#endif
