/* A variable that is only loaded and stored gets a second one, with a bit for each component that has been set. Both go
 * into registers, where nearly all the tests turn out to be constant. */
#include "compiler/cpu/check/scalars.h"

#include "compiler/cpu/check/checks.h"

#include <llvm-c/DebugInfo.h>

enum { FLAGS, USED, NAME }; /* the operands of PRIMITIVE_CHECK_SCALAR */

static bool is_zeroed_scalar(LLVMValueRef variable)
{
    LLVMTypeRef type = LLVMGetAllocatedType(variable);
    bool is_zeroed = false;
    FOR_EACH_USE (use, variable) {
        LLVMValueRef user = LLVMGetUser(use);
        if (called_primitive(user)->effects == EFFECTS_HINT)
            continue;
        if (!is_plain_access(user) || access_type(user) != type ||
            (LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) == variable))
            return false;
        is_zeroed |= is_automatic_zeroing(user);
    }
    return is_zeroed && !has_kind(type, LLVMStructTypeKind) && !has_kind(type, LLVMArrayTypeKind);
}

static bool begins_component_store(LLVMValueRef load)
{
    LLVMUseRef change = LLVMGetFirstUse(load), store = change ? LLVMGetFirstUse(LLVMGetUser(change)) : NULL;
    unsigned components = 0;
    return store && find_component_store(LLVMGetUser(store), &components) == load;
}

static bool goes_to_buffer(LLVMValueRef load)
{
    FOR_EACH_USE (use, load)
        if (LLVMIsAStoreInst(LLVMGetUser(use)) && address_space_of(access_pointer(LLVMGetUser(use))) == SPACE_GLOBAL)
            return true;
    return false;
}

/* It is a fault if none of the components is set. */
static void build_test(LLVMBuilderRef builder, LLVMValueRef flags, unsigned components, LLVMValueRef name)
{
    LLVMTypeRef i32 = LLVMGetAllocatedType(flags);
    LLVMValueRef arguments[] = {LLVMBuildLoad2(builder, i32, flags, ""), constant_of(i32, components), name};
    call_by_name(builder, "__anycl_check_scalar", LLVMVoidTypeInContext(LLVMGetTypeContext(i32)), arguments,
                 COUNT_OF(arguments));
}

static void follow_access(LLVMBuilderRef builder, LLVMValueRef access, LLVMValueRef flags, LLVMValueRef name)
{
    LLVMTypeRef i32 = LLVMGetAllocatedType(flags);
    /* Nothing may come between the load and the store that change a component. */
    LLVMPositionBuilderBefore(builder, LLVMGetNextInstruction(access));
    LLVMSetCurrentDebugLocation2(builder, LLVMInstructionGetDebugLoc(access));
    if (LLVMIsAStoreInst(access)) {
        unsigned components = 0;
        LLVMValueRef set = constant_of(i32, is_automatic_zeroing(access) ? 0 : ALL_COMPONENTS);
        if (find_component_store(access, &components))
            set = LLVMBuildOr(builder, LLVMBuildLoad2(builder, i32, flags, ""), constant_of(i32, components), "");
        LLVMBuildStore(builder, set, flags);
    } else if (goes_to_buffer(access)) {
        for (unsigned i = 0; i < component_count(LLVMTypeOf(access)) && i < MOST_COMPONENTS; i++)
            build_test(builder, flags, 1U << i, name);
    } else if (used_components(access) && !begins_component_store(access)) {
        build_test(builder, flags, used_components(access), name);
    }
}

static void flag_variable(LLVMValueRef variable, LLVMBuilderRef builder, void *state)
{
    (void)state;
    if (!LLVMIsAAllocaInst(variable) || !is_zeroed_scalar(variable))
        return;
    LLVMTypeRef i32 = LLVMInt32TypeInContext(LLVMGetValueContext(variable));
    LLVMValueRef flags = LLVMBuildAlloca(builder, i32, "");
    LLVMValueRef name = LLVMBuildGlobalString(builder, value_name(variable), "");
    FOR_EACH_USE (use, variable)
        if (is_plain_access(LLVMGetUser(use)))
            follow_access(builder, LLVMGetUser(use), flags, name);
}

bool flag_scalar_reads(struct buffer *bitcode, LLVMContextRef context)
{
    LLVMModuleRef module = read_bitcode(context, bitcode->data, bitcode->size);
    if (!module)
        return false;
    visit_instructions(module, flag_variable, NULL);
    anycl__buffer_free(bitcode);
    write_bitcode(module, bitcode);
    LLVMDisposeModule(module);
    return true;
}

static struct variable *scalar_named(struct instrumenter *instrumenter, LLVMValueRef name)
{
    struct variable *variable = map_get(&instrumenter->variables, LLVMGetInitializer(name));
    if (!variable) {
        size_t length = 0;
        LLVMValueRef text = LLVMGetInitializer(name);
        variable = add_variable(instrumenter, LLVMIsConstantString(text) ? LLVMGetAsString(text, &length) : "", 0,
                                CHECK_PRIVATE, 0);
        map_put(&instrumenter->variables, text, variable);
    }
    return variable;
}

void check_scalar_read(struct instrumenter *instrumenter, LLVMValueRef call)
{
    struct backend *backend = instrumenter->backend;
    build_before(backend, call);
    LLVMValueRef set = LLVMBuildAnd(backend->builder, LLVMGetOperand(call, FLAGS), LLVMGetOperand(call, USED), "");
    LLVMValueRef is_unset = LLVMBuildIsNull(backend->builder, set, ""), zero = constant_of(backend->i64, 0);
    if (!LLVMIsNull(is_unset)) {
        LLVMValueRef site = site_at(instrumenter, call, (struct check_site){.kind = SITE_READS | SITE_READS_UNSET});
        uint64_t tag = scalar_named(instrumenter, LLVMGetOperand(call, NAME))->tag;
        build_if(backend, call, is_unset, RARELY);
        build_hook(backend, HOOK_FAULT, (LLVMValueRef[]){site, constant_of(backend->i32, (int64_t)tag), zero, zero});
    }
    LLVMInstructionEraseFromParent(call);
}
