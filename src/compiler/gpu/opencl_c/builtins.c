/* Calls of built-in functions and of LLVM's intrinsics. Those that OpenCL C 1.2 has are left to the driver, with each
 * argument in the very type that chose the overload. Drivers number flags as they like, so those are written by name.
 */
#include "compiler/gpu/opencl_c/writer.h"

#include "builtins/opencl_c/slots.h"
#include "compiler/analysis/parameters.h"

#include <string.h>

/* As clang numbers them. */
enum { FENCE_LOCAL = 1, FENCE_GLOBAL = 2, FENCE_IMAGE = 4, ORDER_RELAXED = 0 };
enum { SCOPE_WORK_ITEM, SCOPE_GROUP, SCOPE_DEVICE, SCOPE_ALL_DEVICES, SCOPE_SUB_GROUP };

struct call {
    LLVMValueRef instruction;
    const char *name;
    struct mangled_name mangled;
};

/* The functions of OpenCL C 1.2 that need nothing special. A '*' stands for any ending. */
static const char standard_names[] =
    "get_work_dim get_global_size get_global_id get_local_size get_local_id get_num_groups get_group_id "
    "get_global_offset acos acosh acospi asin asinh asinpi atan atan2 atanh atanpi atan2pi cbrt ceil copysign cos cosh "
    "cospi erfc erf exp exp2 exp10 expm1 fabs fdim floor fma fmax fmin fmod fract frexp hypot ilogb ldexp lgamma "
    "lgamma_r log log2 log10 log1p logb mad maxmag minmag modf nan nextafter pow pown powr remainder remquo rint rootn "
    "round rsqrt sin sincos sinh sinpi sqrt tan tanh tanpi tgamma trunc half_* native_* abs abs_diff add_sat hadd "
    "rhadd "
    "clamp clz mad_hi mad_sat max min mul_hi rotate sub_sat upsample popcount mad24 mul24 degrees mix radians step "
    "smoothstep sign cross dot distance length normalize fast_distance fast_length fast_normalize isequal isnotequal "
    "isgreater isgreaterequal isless islessequal islessgreater isfinite isinf isnan isnormal isordered isunordered "
    "signbit any all bitselect select shuffle shuffle2 vload* vstore* async_work_group_copy "
    "async_work_group_strided_copy read_image* write_image* get_image_* ";

static const char atomic_names[] = "add sub xchg inc dec cmpxchg min max and or xor ";

/* In a formula, $0 to $2 are the arguments, $T is the result's type and $B its width in bits. */
static const struct formula {
    const char *name;
    enum number_kind kind;
    const char *text;
} formulas[] = {
    {"llvm.minnum.", NUMBER_FLOAT, "fmin($0, $1)"},
    {"llvm.maxnum.", NUMBER_FLOAT, "fmax($0, $1)"},
    {"llvm.nearbyint.", NUMBER_FLOAT, "rint($0)"},
    {"llvm.roundeven.", NUMBER_FLOAT, "rint($0)"},
    {"llvm.abs.", NUMBER_SIGNED, "as_$T(abs($0))"},
    {"llvm.smin.", NUMBER_SIGNED, "min($0, $1)"},
    {"llvm.smax.", NUMBER_SIGNED, "max($0, $1)"},
    {"llvm.umin.", NUMBER_UNSIGNED, "min($0, $1)"},
    {"llvm.umax.", NUMBER_UNSIGNED, "max($0, $1)"},
    {"llvm.sadd.sat.", NUMBER_SIGNED, "add_sat($0, $1)"},
    {"llvm.ssub.sat.", NUMBER_SIGNED, "sub_sat($0, $1)"},
    {"llvm.uadd.sat.", NUMBER_UNSIGNED, "add_sat($0, $1)"},
    {"llvm.usub.sat.", NUMBER_UNSIGNED, "sub_sat($0, $1)"},
    {"llvm.ctlz.", NUMBER_UNSIGNED, "clz($0)"},
    {"llvm.ctpop.", NUMBER_UNSIGNED, "popcount($0)"},
    {"llvm.cttz.", NUMBER_UNSIGNED, "popcount(($T)(~$0 & ($0 - ($T)1)))"},
    {"_Z3ctz", NUMBER_UNSIGNED, "popcount(($T)(~$0 & ($0 - ($T)1)))"},
    {"llvm.fshl.", NUMBER_UNSIGNED, "($T)($0 << ($2 & ($T)($B - 1)) | $1 >> 1 >> (~$2 & ($T)($B - 1)))"},
    {"llvm.fshr.", NUMBER_UNSIGNED, "($T)($1 >> ($2 & ($T)($B - 1)) | ($T)($0 << 1) << (~$2 & ($T)($B - 1)))"},
    {"llvm.bswap.i16", NUMBER_UNSIGNED, "as_ushort(as_uchar2($0).s10)"},
    {"llvm.bswap.i32", NUMBER_UNSIGNED, "as_uint(as_uchar4($0).s3210)"},
    {"llvm.bswap.i64", NUMBER_UNSIGNED, "as_ulong(as_uchar8($0).s76543210)"},
    {"_Z19get_local_linear_id", NUMBER_UNSIGNED,
     "(get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + get_local_id(0)"},
    {"_Z20get_global_linear_id", NUMBER_UNSIGNED,
     "((get_global_id(2) - get_global_offset(2)) * get_global_size(1) + get_global_id(1) - get_global_offset(1)) * "
     "get_global_size(0) + get_global_id(0) - get_global_offset(0)"},
};

/* Hints, which have no effect. */
static const char *const idle_calls[] = {
    "llvm.lifetime.", "llvm.assume", "llvm.invariant.", "llvm.prefetch", "llvm.experimental.noalias.scope.decl",
    "_Z8prefetch"};

static bool is_listed(const char *list, const char *name)
{
    for (; *list; list = strchr(list, ' ') + 1) {
        size_t length = strcspn(list, "* ");
        if (strncmp(list, name, length) == 0 && (list[length] == '*' || !name[length]))
            return true;
    }
    return false;
}

static bool is_idle(const char *symbol)
{
    for (size_t i = 0; i < COUNT_OF(idle_calls); i++)
        if (starts_with(symbol, idle_calls[i]))
            return true;
    return false;
}

unsigned builtin_spaces(LLVMValueRef call)
{
    const char *symbol = callee_name(call);
    if (is_idle(symbol) || starts_with(symbol, "__to_") || starts_with(symbol, "_Z9get_fence") ||
        strcmp(symbol, "printf") == 0)
        return 0;
    return strstr(symbol, "vload") ? IN_ANY : strstr(symbol, "atom") ? IN_GLOBAL | IN_LOCAL : IN_ANY & ~IN_CONSTANT;
}

static struct expression write_formula(struct writer *writer, LLVMValueRef call, const struct formula *formula)
{
    if (is_wide(LLVMTypeOf(call)) || is_truth(LLVMTypeOf(call)))
        return refuse_text(writer, "a call of", callee_name(call));
    struct c_type type = with_kind(c_type_of(writer, call), formula->kind);
    const char *text = "", *rest = formula->text;
    for (const char *mark; (mark = strchr(rest, '$')); rest = mark + 2)
        text = TEXT("%s%.*s%s", text, (int)(mark - rest), rest,
                    mark[1] == 'T'   ? type_name(writer, type)
                    : mark[1] == 'B' ? TEXT("%u", type.number.bits)
                                     : operand_as(writer, call, (unsigned)(mark[1] - '0'), type));
    return (struct expression){TEXT("(%s%s)", text, rest), type};
}

/* The only place where a compiler may fuse a product with a sum, unless the options let it do so anywhere. */
static struct expression write_product_and_sum(struct writer *writer, LLVMValueRef call)
{
    if (writer->options->flags & OPTION_MAD_ENABLE)
        return write_formula(writer, call, &(struct formula){"", NUMBER_FLOAT, "$0 * $1 + $2"});
    const char *type = type_name(writer, c_type_of(writer, call)), *name = TEXT("any_mad_%s", type);
    use_text(writer, name,
             TEXT("#pragma OPENCL FP_CONTRACT ON\nstatic %s %s(%s a, %s b, %s c) { return a * b + c; }\n"
                  "#pragma OPENCL FP_CONTRACT OFF\n",
                  type, name, type, type, type));
    return write_formula(writer, call, &(struct formula){"", NUMBER_FLOAT, TEXT("%s($0, $1, $2)", name)});
}

/* A NaN must give 0, but Intel's, NVIDIA's and Oclgrind's conversions each get that wrong for some type. */
static struct expression write_saturation(struct writer *writer, LLVMValueRef call, enum number_kind kind,
                                          const char *rounding)
{
    LLVMValueRef real = LLVMGetOperand(call, 0);
    struct c_type from = c_type_of(writer, real), type = with_kind(c_type_of(writer, call), kind);
    const char *text = value_as(writer, real, from);
    text = TEXT("%s == %s ? %s : %s", text, text, text, value_as(writer, LLVMConstNull(LLVMTypeOf(real)), from));
    return (struct expression){TEXT("convert_%s_sat%s(%s)", type_name(writer, type), rounding, text), type};
}

static const char *write_argument(struct writer *writer, const struct call *call, unsigned index)
{
    LLVMValueRef value = LLVMGetOperand(call->instruction, index);
    struct number_type declared = call->mangled.types[index];
    if (!has_kind(LLVMTypeOf(value), LLVMPointerTypeKind))
        return value_as(writer, value, with_kind(c_type_of(writer, value), declared.kind));
    /* Every device can point to halves. */
    bool is_half_storage = strstr(call->name, "_half");
    return pointer_to_named(writer, value,
                            is_half_storage ? "half" : type_name(writer, (struct c_type){.number = declared}));
}

/* The sign of an integer result is not known, and that of a size is the device's. */
static struct expression write_plain_call(struct writer *writer, const struct call *call, const char *name)
{
    const char *arguments = "";
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call->instruction) && i < MAX_BUILTIN_ARGUMENTS; i++)
        arguments = TEXT("%s%s%s", arguments, i ? ", " : "", write_argument(writer, call, i));
    struct expression result = {.text = TEXT("%s(%s)", name, arguments)};
    if (has_kind(LLVMTypeOf(call->instruction), LLVMVoidTypeKind))
        return result;
    result.type = c_type_of(writer, call->instruction);
    if (result.type.number.width > 1 && result.type.number.kind != NUMBER_FLOAT)
        result.text = TEXT("as_%s(%s)", type_name(writer, result.type), result.text);
    return result;
}

static uint64_t constant_argument(const struct call *call, unsigned index, uint64_t otherwise)
{
    int64_t number;
    bool is_known = index < LLVMGetNumArgOperands(call->instruction) &&
                    constant_integer(LLVMGetOperand(call->instruction, index), &number);
    return is_known ? (uint64_t)number : otherwise;
}

static const char *fence_flags(struct writer *writer, const struct call *call)
{
    static const char *const names[] = {"0", "CLK_LOCAL_MEM_FENCE", "CLK_GLOBAL_MEM_FENCE",
                                        "CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE"};
    uint64_t flags = constant_argument(call, 0, FENCE_LOCAL | FENCE_GLOBAL);
    const char *text = names[flags & (FENCE_LOCAL | FENCE_GLOBAL)];
    if (!(flags & FENCE_IMAGE))
        return text;
    return TEXT("%s | %s", text,
                use_text(writer, "any_image_fence",
                         "#if __OPENCL_C_VERSION__ >= 200\n#define any_image_fence CLK_IMAGE_MEM_FENCE\n#else\n"
                         "#define any_image_fence CLK_GLOBAL_MEM_FENCE\n#endif\n"));
}

static bool reaches_other_groups(const struct call *call, unsigned scope_index)
{
    uint64_t scope = constant_argument(call, scope_index, SCOPE_DEVICE);
    return scope_index < LLVMGetNumArgOperands(call->instruction) &&
           (scope == SCOPE_DEVICE || scope == SCOPE_ALL_DEVICES) &&
           constant_argument(call, 0, FENCE_GLOBAL) & FENCE_GLOBAL;
}

static struct expression write_barrier(struct writer *writer, const struct call *call)
{
    const char *name = starts_with(call->name, "sub_") ? call->name : "barrier";
    const char *text = TEXT("%s(%s)", name, fence_flags(writer, call));
    if (reaches_other_groups(call, 1))
        text = TEXT("%s; %s; %s", device_fence(writer), text, device_fence(writer));
    return (struct expression){.text = text};
}

static struct expression write_fence(struct writer *writer, const struct call *call)
{
    if (constant_argument(call, 1, !ORDER_RELAXED) == ORDER_RELAXED)
        return (struct expression){0};
    return (struct expression){.text = reaches_other_groups(call, 2)
                                           ? device_fence(writer)
                                           : TEXT("mem_fence(%s)", fence_flags(writer, call))};
}

static struct expression write_old_atomic(struct writer *writer, const struct call *call)
{
    const char *operation = strchr(call->name, '_') + 1;
    bool is_long = call->mangled.types[0].bits == 64;
    if (!is_listed(atomic_names, operation))
        return refuse_text(writer, "a call of", call->name);
    writer->piece->needs |= is_long ? FEATURE_INT64_ATOMICS : 0;
    return write_plain_call(writer, call, TEXT("%s_%s", is_long ? "atom" : "atomic", operation));
}

static struct expression write_conversion_call(struct writer *writer, const struct call *call)
{
    const char *rounding = strstr(call->name, "_rt");
    if (call->mangled.types[0].kind != NUMBER_FLOAT || c_type_of(writer, call->instruction).number.kind == NUMBER_FLOAT)
        return write_plain_call(writer, call, call->name);
    return write_saturation(writer, call->instruction,
                            starts_with(call->name, "convert_u") ? NUMBER_UNSIGNED : NUMBER_SIGNED,
                            rounding ? rounding : "");
}

static struct expression write_wait(struct writer *writer, const struct call *call)
{
    const char *count = write_argument(writer, call, 0);
    return (struct expression){.text = TEXT("wait_group_events(%s, %s)", count,
                                            pointer_to_named(writer, LLVMGetOperand(call->instruction, 1), "event_t"))};
}

/* Before OpenCL C 2.0, all groups have one size. */
static struct expression write_enqueued_size(struct writer *writer, const struct call *call)
{
    return write_plain_call(writer, call,
                            use_text(writer, "any_enqueued_size",
                                     "#if __OPENCL_C_VERSION__ >= 200\n"
                                     "#define any_enqueued_size get_enqueued_local_size\n#else\n"
                                     "#define any_enqueued_size get_local_size\n#endif\n"));
}

static struct expression write_sampler(struct writer *writer, const struct call *call)
{
    static const char *const modes[] = {"NONE", "CLAMP_TO_EDGE", "CLAMP", "REPEAT", "MIRRORED_REPEAT"};
    uint64_t bits = constant_argument(call, 0, SAMPLER_VALUES), mode = (bits & SAMPLER_ADDRESS_MASK) / 2;
    if (bits >= SAMPLER_VALUES || mode >= COUNT_OF(modes))
        return refuse_text(writer, "a sampler with these flags", NULL);
    struct expression sampler = {TEXT("any_sampler_%u", (unsigned)bits), c_type_of(writer, call->instruction)};
    struct piece *piece = use_named(writer, sampler.text);
    if (piece) {
        piece->conditions = WITH_IMAGES;
        anycl__buffer_printf(&piece->text,
                             "constant sampler_t %s = CLK_NORMALIZED_COORDS_%s | CLK_ADDRESS_%s | CLK_FILTER_%s;\n",
                             sampler.text, bits & SAMPLER_NORMALIZED ? "TRUE" : "FALSE", modes[mode],
                             bits & SAMPLER_LINEAR ? "LINEAR" : "NEAREST");
    }
    return sampler;
}

static const char *printed_value(struct writer *writer, LLVMValueRef value)
{
    if (!has_kind(LLVMTypeOf(value), LLVMPointerTypeKind))
        return expression_of(writer, value).text;
    const char *literal = string_literal(writer, value);
    struct expression pointer = literal ? (struct expression){0} : expression_of(writer, value);
    return literal                          ? literal
           : is_tagged(pointer.type.spaces) ? untag(writer, pointer.text, IN_GLOBAL).text
                                            : pointer_to_named(writer, value, "char");
}

/* Success is 0 in OpenCL C, but some drivers give the count that C's printf has. */
static struct expression write_printf(struct writer *writer, const struct call *call)
{
    const char *text = string_literal(writer, LLVMGetOperand(call->instruction, 0));
    if (!text)
        return refuse_text(writer, "a format of printf that is not a literal", NULL);
    for (unsigned i = 1; i < LLVMGetNumArgOperands(call->instruction); i++)
        text = TEXT("%s, %s", text, printed_value(writer, LLVMGetOperand(call->instruction, i)));
    return (struct expression){TEXT("printf(%s)%s", text, LLVMGetFirstUse(call->instruction) ? " >> 31" : ""),
                               number_of(NUMBER_SIGNED, 32, 1)};
}

static const char *is_in_spaces(struct writer *writer, struct expression pointer, unsigned spaces)
{
    const char *test = "0";
    for (unsigned space = 1; space < IN_ANY; space *= 2)
        if (pointer.type.spaces & spaces & space)
            test =
                is_tagged(pointer.type.spaces) ? TEXT("%s || %s", test, test_space(writer, pointer.text, space)) : "1";
    return test;
}

/* to_global and its kin. */
static struct expression write_space_test(struct writer *writer, const struct call *call)
{
    struct expression pointer = expression_of(writer, LLVMGetOperand(call->instruction, 0));
    struct c_type type = c_type_of(writer, call->instruction);
    return (struct expression){TEXT("(%s ? %s : (%s)0)", is_in_spaces(writer, pointer, type.spaces),
                                    convert_to(writer, pointer, type), type_name(writer, type)),
                               type};
}

static struct expression write_fence_query(struct writer *writer, const struct call *call)
{
    struct expression pointer = expression_of(writer, LLVMGetOperand(call->instruction, 0));
    return (struct expression){
        TEXT("(%s ? %dU : %dU)", is_in_spaces(writer, pointer, IN_LOCAL), FENCE_LOCAL, FENCE_GLOBAL),
        c_type_of(writer, call->instruction)};
}

static struct expression write_slots(struct writer *writer, const struct call *call)
{
    LLVMValueRef slots = LLVMGetNamedGlobal(writer->module, "anycl.slots");
    if (!slots) {
        LLVMTypeRef type =
            LLVMArrayType2(LLVMInt64TypeInContext(LLVMGetValueContext(call->instruction)), COLLECTIVE_SLOTS);
        slots = LLVMAddGlobalInAddressSpace(writer->module, type, "anycl.slots", SPIRV_LOCAL);
        LLVMSetInitializer(slots, LLVMGetUndef(type));
    }
    return variable_address(writer, slots);
}

static const struct {
    const char *names;
    struct expression (*write)(struct writer *writer, const struct call *call);
} special_calls[] = {
    {"barrier work_group_barrier sub_group_barrier ", write_barrier},
    {"atomic_work_item_fence ", write_fence},
    {"atomic_* atom_* ", write_old_atomic},
    {"convert_* ", write_conversion_call},
    {"wait_group_events ", write_wait},
    {"get_enqueued_local_size ", write_enqueued_size},
    {"__translate_sampler_initializer ", write_sampler},
    {"printf ", write_printf},
    {"__to_global __to_local __to_private ", write_space_test},
    {"get_fence ", write_fence_query},
    {"__anycl_collective_slots ", write_slots},
};

/* Others, such as llvm.sqrt, have the name of the built-in that does their work. */
static struct expression write_intrinsic(struct writer *writer, LLVMValueRef instruction, const char *name)
{
    if (LLVMIsAMemCpyInst(instruction) || LLVMIsAMemSetInst(instruction))
        return write_block_call(writer, instruction);
    if (starts_with(name, "fmuladd."))
        return write_product_and_sum(writer, instruction);
    struct call call = {.instruction = instruction, .name = TEXT("%.*s", (int)strcspn(name, "."), name)};
    if (!is_listed(standard_names, call.name))
        return refuse_text(writer, "a call of", callee_name(instruction));
    for (size_t i = 0; i < MAX_BUILTIN_ARGUMENTS; i++)
        call.mangled.types[i].kind = NUMBER_SIGNED;
    return write_plain_call(writer, &call, call.name);
}

struct expression write_builtin(struct writer *writer, LLVMValueRef instruction)
{
    const char *symbol = callee_name(instruction);
    if (is_idle(symbol))
        return (struct expression){0};
    for (size_t i = 0; i < COUNT_OF(formulas); i++)
        if (starts_with(symbol, formulas[i].name))
            return write_formula(writer, instruction, &formulas[i]);
    if (starts_with(symbol, "llvm."))
        return write_intrinsic(writer, instruction, symbol + strlen("llvm."));

    if (parameter_number(instruction) >= 0)
        return (struct expression){TEXT(PARAMETER_TOKEN "%d", parameter_number(instruction)),
                                   c_type_of(writer, instruction)};

    struct call call = {.instruction = instruction, .name = symbol};
    bool is_mangled = starts_with(symbol, "_Z");
    if (is_mangled) {
        call.mangled = read_mangled_name(symbol);
        call.name = pool_copy(&writer->pool, call.mangled.plain.data, call.mangled.plain.size);
    }
    uint32_t needs = needs_of_sub_group_function(call.name, call.mangled.types[0]);
    writer->piece->needs |= needs;
    for (size_t i = 0; i < COUNT_OF(special_calls); i++)
        if (is_listed(special_calls[i].names, call.name) &&
            (is_mangled || starts_with(symbol, "__") || strcmp(symbol, "printf") == 0))
            return special_calls[i].write(writer, &call);
    if (!is_mangled || (!needs && !is_listed(standard_names, call.name)))
        return refuse_text(writer, "a call of", call.name);
    return write_plain_call(writer, &call, call.name);
}
