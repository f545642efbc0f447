/* What a build log says first where a shipped program fails. Its reader has neither the source nor AnyCL's command. */
#ifndef ANYCL_RUNTIME_PROGRAMS_CUSTOMER_H
#define ANYCL_RUNTIME_PROGRAMS_CUSTOMER_H

#include "runtime/programs/translation.h"

/* Appends what the translation's trouble means and what to try, and then a heading for its notes. */
void anycl__address_customer(const struct translation *translation, struct buffer *text);

#endif
