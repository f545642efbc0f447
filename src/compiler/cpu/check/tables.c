/* The constants that describe sites, variables and kernels. Their fields follow the structs of check_abi.h. */
#include "compiler/cpu/check/checks.h"
#include "compiler/cpu/kernel.h"

#include <string.h>

#define RECORD(backend, ...)                                                    \
    LLVMConstStructInContext((backend)->context, (LLVMValueRef[]){__VA_ARGS__}, \
                             sizeof((LLVMValueRef[]){__VA_ARGS__}) / sizeof(LLVMValueRef), false)

static LLVMValueRef add_text(struct backend *backend, const char *text, size_t length)
{
    return add_constant(backend, LLVMConstStringInContext2(backend->context, text ? text : "", length, false));
}

static LLVMValueRef file_of(struct instrumenter *instrumenter, LLVMValueRef instruction)
{
    unsigned length = 0;
    const char *name = LLVMGetDebugLocFilename(instruction, &length);
    const void *key = length ? (const void *)name : instrumenter;
    if (!map_get(&instrumenter->file_names, key))
        map_put(&instrumenter->file_names, key, add_text(instrumenter->backend, name, length));
    return map_get(&instrumenter->file_names, key);
}

/* Some code has no line of its own, such as the copy of an argument. */
static LLVMValueRef nearest_with_line(LLVMValueRef instruction)
{
    LLVMValueRef near = instruction;
    while (near && !LLVMGetDebugLocLine(near))
        near = LLVMGetNextInstruction(near);
    return near ? near : instruction;
}

LLVMValueRef site_at(struct instrumenter *instrumenter, LLVMValueRef instruction, struct check_site site)
{
    struct backend *backend = instrumenter->backend;
    LLVMTypeRef i32 = backend->i32;
    instruction = nearest_with_line(instruction);
    LLVMValueRef record =
        RECORD(backend, file_of(instrumenter, instruction), constant_of(i32, LLVMGetDebugLocLine(instruction)),
               constant_of(i32, site.kind), constant_of(i32, site.size), constant_of(i32, site.alignment),
               constant_of(i32, site.component_size), constant_of(i32, site.components));
    /* Two barriers differ even if they are on one line. */
    LLVMValueRef number = site.kind & SITE_BARRIER ? NULL : map_get(&instrumenter->site_numbers, record);
    if (!number) {
        number = constant_of(i32, instrumenter->site_count);
        map_put(&instrumenter->site_numbers, record, number);
        POOL_APPEND(backend->pool, instrumenter->sites, instrumenter->site_count, record);
    }
    return number;
}

/* LLVM adds suffixes after a dot, and clang puts a function's name and a dot before its local and static variables. */
static LLVMValueRef add_name(struct backend *backend, const char *name, bool may_have_prefix)
{
    const char *dot = strchr(name, '.');
    if (may_have_prefix && dot && dot != name && (dot[1] < '0' || dot[1] > '9'))
        name = dot + 1;
    return add_text(backend, name, strcspn(name, "."));
}

struct variable *add_variable(struct instrumenter *instrumenter, const char *name, uint64_t size,
                              enum check_space space, unsigned tag_flags)
{
    struct backend *backend = instrumenter->backend;
    struct variable *variable = pool_allocate(backend->pool, 1, sizeof *variable);
    *variable =
        (struct variable){add_name(backend, name, space != CHECK_PRIVATE), LLVMConstNull(backend->pointer), size,
                          (instrumenter->variable_count + 1) << TAG_NUMBER_SHIFT | tag_flags, .space = space};
    POOL_APPEND(backend->pool, instrumenter->variable_list, instrumenter->variable_count, variable);
    return variable;
}

static struct variable *add_global(struct instrumenter *instrumenter, LLVMValueRef global)
{
    uint64_t size = size_of(instrumenter->backend, LLVMGlobalGetValueType(global));
    /* A kernel that rounds an address up must find an offset that is as well aligned. */
    if (size >= ABI_ALIGNMENT && LLVMGetAlignment(global) < ABI_ALIGNMENT)
        LLVMSetAlignment(global, ABI_ALIGNMENT);
    if (address_space_of(global) == SPACE_LOCAL)
        return add_variable(instrumenter, value_name(global), size, CHECK_LOCAL,
                            is_checking(instrumenter, REQUEST_CHECK_RACES | REQUEST_CHECK_UNSET) ? TAG_IS_WATCHED : 0);
    bool is_constant = LLVMIsGlobalConstant(global) || address_space_of(global) != SPACE_GLOBAL;
    unsigned flags = LLVMIsGlobalConstant(global)                                     ? TAG_FORBIDS_WRITES
                     : !is_constant && is_checking(instrumenter, REQUEST_CHECK_RACES) ? TAG_IS_WATCHED
                                                                                      : 0;
    struct variable *variable =
        add_variable(instrumenter, value_name(global), size, is_constant ? CHECK_CONSTANT : CHECK_GLOBAL, flags);
    variable->address = global;
    return variable;
}

/* A struct that is passed by value stays in the launch's arguments. */
static uint64_t size_in_place(LLVMValueRef parameter)
{
    LLVMValueRef function = LLVMGetParamParent(parameter);
    for (unsigned i = ITEM_ARGUMENTS; i < LLVMCountParams(function); i++)
        if (LLVMGetParam(function, i) == parameter && find_attribute(function, i + 1, "dereferenceable"))
            return LLVMGetEnumAttributeValue(find_attribute(function, i + 1, "dereferenceable"));
    return 0;
}

struct variable *variable_of(struct instrumenter *instrumenter, LLVMValueRef object)
{
    struct variable *variable = map_get(&instrumenter->variables, object);
    if (variable)
        return variable;
    int64_t count = 0;
    if (LLVMIsAGlobalVariable(object) && !LLVMIsDeclaration(object))
        variable = add_global(instrumenter, object);
    else if (LLVMIsAAllocaInst(object) && constant_integer(LLVMGetOperand(object, 0), &count))
        variable = add_variable(instrumenter, value_name(object),
                                count * size_of(instrumenter->backend, LLVMGetAllocatedType(object)), CHECK_PRIVATE, 0);
    else if (LLVMIsAArgument(object) && size_in_place(object))
        variable = add_variable(instrumenter, value_name(object), size_in_place(object), CHECK_PRIVATE, 0);
    if (variable)
        map_put(&instrumenter->variables, object, variable);
    return variable;
}

struct check_use *argument_use(struct instrumenter *instrumenter, LLVMValueRef parameter)
{
    if (!map_get(&instrumenter->argument_uses, parameter))
        map_put(&instrumenter->argument_uses, parameter,
                pool_allocate(instrumenter->backend->pool, 1, sizeof(struct check_use)));
    return map_get(&instrumenter->argument_uses, parameter);
}

static LLVMValueRef describe_use(struct backend *backend, struct check_use use)
{
    return RECORD(backend, constant_of(backend->i32, use.kinds), constant_of(backend->i32, use.steps));
}

static LLVMValueRef long_number(struct backend *backend, uint64_t number)
{
    return constant_of(backend->i64, (int64_t)number);
}

/* It is a struct, since the rows' pointers differ in their address spaces. */
static LLVMValueRef add_table(struct backend *backend, LLVMValueRef *rows, unsigned count)
{
    return add_constant(backend, LLVMConstStructInContext(backend->context, rows, count, false));
}

static LLVMValueRef describe_variables(struct instrumenter *instrumenter)
{
    struct backend *backend = instrumenter->backend;
    LLVMValueRef *rows = pool_allocate(backend->pool, instrumenter->variable_count, sizeof *rows);
    for (unsigned i = 0; i < instrumenter->variable_count; i++) {
        const struct variable *variable = instrumenter->variable_list[i];
        rows[i] = RECORD(backend, variable->name, variable->address, long_number(backend, variable->size),
                         long_number(backend, variable->space), long_number(backend, variable->tag),
                         describe_use(backend, variable->use));
    }
    return add_table(backend, rows, instrumenter->variable_count);
}

static LLVMValueRef describe_arguments(struct instrumenter *instrumenter, const struct item *item)
{
    struct backend *backend = instrumenter->backend;
    LLVMValueRef *rows = pool_allocate(backend->pool, item->argument_count, sizeof *rows);
    for (unsigned i = 0; i < item->argument_count; i++) {
        LLVMValueRef parameter = LLVMGetParam(item->function, ITEM_ARGUMENTS + i);
        rows[i] = RECORD(backend, add_name(backend, value_name(parameter), false),
                         describe_use(backend, *argument_use(instrumenter, parameter)));
    }
    return add_table(backend, rows, item->argument_count);
}

static uint64_t measure_local_variables(struct backend *backend, LLVMValueRef function)
{
    struct map seen = {.pool = backend->pool};
    uint64_t size = 0;
    FOR_EACH_IN_FUNCTION (instruction, function) {
        for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
            LLVMValueRef global = LLVMIsAGlobalVariable(underlying_object(LLVMGetOperand(instruction, i)));
            if (global && address_space_of(global) == SPACE_LOCAL && !map_get(&seen, global)) {
                map_put(&seen, global, global);
                size += size_of(backend, LLVMGlobalGetValueType(global));
            }
        }
    }
    return size;
}

void describe_checks(struct instrumenter *instrumenter)
{
    struct backend *backend = instrumenter->backend;
    if (instrumenter->site_count > MOST_SITES)
        backend_error(backend, "the program has over %d places to check", MOST_SITES);
    LLVMValueRef sites = add_table(backend, instrumenter->sites, instrumenter->site_count);
    LLVMValueRef variables = describe_variables(instrumenter);
    for (unsigned i = 0; i < backend->kernel_count; i++) {
        struct item *item = backend->kernels[i].item;
        item->checks = add_constant(
            backend,
            RECORD(backend, sites, variables, describe_arguments(instrumenter, item),
                   long_number(backend, instrumenter->site_count), long_number(backend, instrumenter->variable_count),
                   long_number(backend, measure_local_variables(backend, item->function)),
                   long_number(backend, item->sub_group_size), describe_use(backend, instrumenter->recalled_use)));
        /* Nothing uses it until the module is described. */
        LLVMSetValueName2(item->checks, "anycl.checks", strlen("anycl.checks"));
        LLVMSetLinkage(item->checks, LLVMWeakAnyLinkage);
    }
}
