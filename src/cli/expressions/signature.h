/* What in a linked program depends on its bytes: signatures and checksums. */
#ifndef ANYCL_CLI_EXPRESSIONS_SIGNATURE_H
#define ANYCL_CLI_EXPRESSIONS_SIGNATURE_H

#include "bundle/format/protocol.h"

/* Whether it has a signature that only its signer can renew. */
bool is_signed(struct bytes file);

/* Brings a PE checksum or an ad-hoc Mach-O signature up to date, in a file that is not signed. */
void renew_checksums(unsigned char *data, size_t size);

#endif
