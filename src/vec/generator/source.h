/* From an operation's descriptor to OpenCL C. The library and the command both use this, and must get the same text
 * from the same descriptors, in whatever order the functions are listed. */
#ifndef ANYCL_VEC_GENERATOR_SOURCE_H
#define ANYCL_VEC_GENERATOR_SOURCE_H

#include "vec/generator/descriptor.h"
#include "vec/generator/text.h"

/* Sizes that the kernels and their launches must agree on. */
enum {
    GROUP_LIMIT = 256,
    GPU_RUN = 7, /* a work-item's elements in a tile: odd, to spread a group's accesses over the memory banks */
    CPU_DIGIT_BITS = 8,
    GPU_DIGIT_BITS = 4,
    CPU_COLUMN_SHARE = 1024,
    GPU_TEAM = 32,
    GPU_PAIR_SHARE = 16
};

enum { MESSAGE_SIZE = 1024, MAX_FUNCTIONS = 256 };

struct vec_source {
    struct vec_text text;
    uint16_t uses[ANYCL__MAX_OPERANDS];     /* enum operand_use */
    bool is_addressed[ANYCL__MAX_OPERANDS]; /* so its pointer is not const, even if nothing is written */
    bool is_by_column[ANYCL__MAX_OPERANDS]; /* its last index is somewhere just COLUMN */
    unsigned char traits;                   /* enum operation_trait */
    char problem[MESSAGE_SIZE];             /* "" unless it failed */
};

/* The caller frees source->text.data, whatever the outcome. Transforms have a generator of their own, so that only a
 * program with them links it. */
typedef bool vec_generator(const struct anycl__descriptor *site, const struct anycl__function *functions, int variant,
                           struct vec_source *source);
vec_generator anycl__vec_generate, anycl__vec_generate_fft;

/* The union of the operands' uses. With USE_ACCUMULATED, the elements must run one after another, on one work-item. */
int anycl__vec_all_uses(const uint16_t uses[ANYCL__MAX_OPERANDS]);

/* Says why the source of an unsealed operation did not compile, from the compiler's log. */
void anycl__vec_explain_log(const struct anycl__descriptor *site, const char *log, char message[MESSAGE_SIZE]);

/* For the parts of the generator. Only the first problem is kept. */
void anycl__vec_refuse(struct vec_source *source, const char *format, ...) PRINTS(2, 3);
void anycl__vec_add_template(struct vec_source *source, const char *name);
void anycl__vec_define(struct vec_source *source, const char *name, const char *value);
void anycl__vec_define_number(struct vec_source *source, const char *name, int value);

#endif
