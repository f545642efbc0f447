/* Turns object files into a CPU image. With no imports little of a linker's work is left, and starting ld.lld would
 * take a tenth of a first build. */
#ifndef ANYCL_COMPILER_LINKER_LINKER_H
#define ANYCL_COMPILER_LINKER_LINKER_H

#include "bundle/containers/buffer.h"

/* An object's array of struct abi_kernel. The image has those of all the files end to end, and their count. */
#define KERNEL_TABLE_SECTION ".data.rel.ro.kernels"

/* Each file is LLVM's position-independent ELF for x86-64 or AArch64, from malloc(), and is trusted. None may need a
 * global offset table, so whatever has its address taken must be internal or hidden.
 * Appends an image as in bundle/kernel_abi.h, with the sections that `entry_symbol` reaches, and then its annex.
 * Where several files define a symbol, the first one counts. */
bool link_image(const struct bytes *files, size_t count, const char *entry_symbol, struct buffer *image,
                struct buffer *log);

#endif
