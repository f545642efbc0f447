/* Shows a loaded image to debuggers, and under ANYCL_PERF to profilers. Nothing here can fail: a tool sees less. */
#ifndef ANYCL_RUNTIME_CPU_LAUNCH_CODE_SYMBOLS_H
#define ANYCL_RUNTIME_CPU_LAUNCH_CODE_SYMBOLS_H

#include "bundle/containers/buffer.h"

struct module;

/* `file` is what the module was loaded from. */
void anycl__symbols_show(struct module *module, struct bytes file);
void anycl__symbols_hide(struct module *module);

/* Appends the image as it is without its debug information. */
void anycl__strip_image(struct bytes file, struct buffer *stripped);

#endif
