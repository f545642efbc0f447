/* Instructions keep their lines through the back end, but the functions that it makes have no description. Here each
 * gets one, and all that it holds is described as inlined into it. */
#include "compiler/cpu/debug/frames.h"
#include "compiler/cpu/debug/symbols.h"
#include "compiler/cpu/passes.h"
#include "compiler/front/debugging.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

#define PLACEHOLDER_NAME "anycl.placeholder"

enum { DWARF_UNSIGNED = 0x07, DWARF_DEREFERENCE = 0x06, DWARF_PLUS_CONSTANT = 0x23, MOST_COLUMNS = 65535 };

struct rooting {
    struct backend *backend;
    LLVMDIBuilderRef describer;
    LLVMMetadataRef root; /* a subprogram */
    unsigned column;
    struct map locations; /* from old to new */
};

static LLVMMetadataRef outermost_subprogram(const struct backend *backend, LLVMMetadataRef location)
{
    while (LLVMDILocationGetInlinedAt(location))
        location = LLVMDILocationGetInlinedAt(location);
    return subprogram_of(backend->context, LLVMDILocationGetScope(location));
}

/* NULL if the function has no lines. */
static LLVMMetadataRef first_location(LLVMValueRef function)
{
    FOR_EACH_IN_FUNCTION (instruction, function)
        if (LLVMInstructionGetDebugLoc(instruction))
            return LLVMInstructionGetDebugLoc(instruction);
    return NULL;
}

static struct rooting begin_rooting(struct backend *backend, const char *name, LLVMMetadataRef location)
{
    LLVMDIBuilderRef describer = LLVMCreateDIBuilderDisallowUnresolved(backend->module);
    LLVMMetadataRef model = outermost_subprogram(backend, location), file = LLVMDIScopeGetFile(model);
    unsigned line = LLVMDISubprogramGetLine(model);
    LLVMMetadataRef type = LLVMDIBuilderCreateSubroutineType(describer, file, NULL, 0, LLVMDIFlagZero);
    LLVMMetadataRef root = LLVMDIBuilderCreateFunction(describer, file, name, strlen(name), "", 0, file, line, type,
                                                       true, true, line, LLVMDIFlagArtificial, true);
    set_node_operand(backend->context, root, SUBPROGRAM_UNIT, node_operand(backend->context, model, SUBPROGRAM_UNIT));
    return (struct rooting){backend, describer, root, .locations = {.pool = backend->pool}};
}

static LLVMMetadataRef place_in_root(const struct rooting *rooting, unsigned column)
{
    return LLVMDIBuilderCreateDebugLocation(rooting->backend->context, LLVMDISubprogramGetLine(rooting->root), column,
                                            rooting->root, NULL);
}

static bool is_placeholder(const struct backend *backend, LLVMMetadataRef scope)
{
    return LLVMGetMetadataKind(scope) == LLVMDISubprogramMetadataKind &&
           strcmp(node_text(backend->context, scope, SUBPROGRAM_NAME), PLACEHOLDER_NAME) == 0;
}

/* The chain of calls that were inlined goes on to the root, from its end or in place of a placeholder. */
static LLVMMetadataRef with_root(struct rooting *rooting, LLVMMetadataRef location)
{
    if (!location)
        return place_in_root(rooting, rooting->column);
    LLVMMetadataRef rooted = map_get(&rooting->locations, location), scope = LLVMDILocationGetScope(location);
    if (rooted)
        return rooted;
    unsigned column = LLVMDILocationGetColumn(location);
    rooted = is_placeholder(rooting->backend, scope)
                 ? place_in_root(rooting, column)
                 : LLVMDIBuilderCreateDebugLocation(rooting->backend->context, LLVMDILocationGetLine(location), column,
                                                    scope, with_root(rooting, LLVMDILocationGetInlinedAt(location)));
    map_put(&rooting->locations, location, rooted);
    return rooted;
}

static void root_locations(struct rooting *rooting, LLVMValueRef function)
{
    unsigned loop = metadata_kind(rooting->backend, "llvm.loop");
    FOR_EACH_IN_FUNCTION (instruction, function) {
        if (LLVMInstructionGetDebugLoc(instruction))
            LLVMInstructionSetDebugLoc(instruction, with_root(rooting, LLVMInstructionGetDebugLoc(instruction)));
        LLVMSetMetadata(instruction, loop, NULL); /* it has locations too, and its hints have been followed */
    }
}

/* A debugger puts a breakpoint in each inlined copy of a line, but only one in each. So before a kernel's variants are
 * joined, each is set apart as a call from a column of its own. */
void tell_copies_apart(struct backend *backend)
{
    unsigned count = 0;
    FOR_EACH_FUNCTION (function, backend->module) {
        LLVMMetadataRef location = backend->debugging == NO_DEBUGGING ? NULL : first_location(function);
        if (!location)
            continue;
        struct rooting rooting = begin_rooting(backend, PLACEHOLDER_NAME, location);
        rooting.column = 1 + count++ % MOST_COLUMNS;
        LLVMSetSubprogram(function, NULL);
        root_locations(&rooting, function);
        LLVMDisposeDIBuilder(rooting.describer);
    }
}

/* The first line of the outermost function that was inlined there. */
static LLVMMetadataRef heading_around(const struct backend *backend, LLVMMetadataRef location)
{
    while (LLVMDILocationGetInlinedAt(LLVMDILocationGetInlinedAt(location)))
        location = LLVMDILocationGetInlinedAt(location);
    LLVMMetadataRef subprogram = subprogram_of(backend->context, LLVMDILocationGetScope(location));
    return LLVMDIBuilderCreateDebugLocation(backend->context, LLVMDISubprogramGetLine(subprogram), 0, subprogram,
                                            LLVMDILocationGetInlinedAt(location));
}

/* The loops around a kernel count as its first line. Otherwise a crash could come at the very start of the inlined
 * kernel, which gdb takes for not having entered it. */
static void place_loops(const struct backend *backend, LLVMValueRef function)
{
    LLVMMetadataRef latest = first_location(function);
    FOR_EACH_BLOCK (block, function) {
        LLVMMetadataRef own = NULL;
        FOR_EACH_INSTRUCTION (instruction, block)
            own = own ? own : LLVMInstructionGetDebugLoc(instruction);
        latest = own ? own : latest;
        FOR_EACH_INSTRUCTION (instruction, block) {
            if (LLVMInstructionGetDebugLoc(instruction))
                latest = LLVMInstructionGetDebugLoc(instruction);
            else
                LLVMInstructionSetDebugLoc(instruction, heading_around(backend, latest));
        }
    }
}

static LLVMMetadataRef describe_work_item(const struct rooting *rooting)
{
#define NAME_OF(name, parameter) name,
    static const char *const names[] = {WORK_ITEM_FIELDS(NAME_OF)};
    enum { BITS = 64, FIELD_BITS = 3 * BITS };
    LLVMDIBuilderRef describer = rooting->describer;
    LLVMMetadataRef file = LLVMDIScopeGetFile(rooting->root), members[COUNT_OF(names)];
    LLVMMetadataRef size =
        LLVMDIBuilderCreateBasicType(describer, "size_t", strlen("size_t"), BITS, DWARF_UNSIGNED, LLVMDIFlagZero);
    LLVMMetadataRef field = LLVMDIBuilderCreateArrayType(
        describer, FIELD_BITS, BITS, size, &(LLVMMetadataRef){LLVMDIBuilderGetOrCreateSubrange(describer, 0, 3)}, 1);
    for (size_t i = 0; i < COUNT_OF(names); i++)
        members[i] = LLVMDIBuilderCreateMemberType(describer, file, names[i], strlen(names[i]), file, 0, FIELD_BITS,
                                                   BITS, i * FIELD_BITS, LLVMDIFlagZero, field);
    return LLVMDIBuilderCreateStructType(describer, file, "", 0, file, 0, COUNT_OF(names) * FIELD_BITS, BITS,
                                         LLVMDIFlagZero, NULL, members, COUNT_OF(names), 0, NULL, "", 0);
}

struct declaring {
    struct rooting *rooting;
    const struct frame *frame;
    LLVMValueRef slot; /* an alloca with the frame's address */
    LLVMMetadataRef work_item_type;
    struct map work_items; /* by subprogram */
    struct map seen;       /* locations */
};

static void declare(const struct declaring *declaring, const struct frame_variable *variable, LLVMMetadataRef call)
{
    LLVMDIBuilderRef describer = declaring->rooting->describer;
    uint64_t steps[] = {DWARF_DEREFERENCE, DWARF_PLUS_CONSTANT, variable->offset, DWARF_DEREFERENCE};
    LLVMMetadataRef location = LLVMDIBuilderCreateDebugLocation(declaring->rooting->backend->context,
                                                                LLVMDIVariableGetLine(variable->description), 0,
                                                                LLVMDIVariableGetScope(variable->description), call);
    LLVMDIBuilderInsertDeclareRecordBefore(
        describer, declaring->slot, variable->description,
        LLVMDIBuilderCreateExpression(describer, steps, COUNT_OF(steps) - !variable->is_reference), location,
        LLVMGetNextInstruction(declaring->slot));
}

static LLVMMetadataRef work_item_of(struct declaring *declaring, LLVMMetadataRef subprogram)
{
    const char *name = "work_item";
    for (const struct frame_variable *own = map_get(&declaring->frame->variables, subprogram); own; own = own->next)
        if (strcmp(node_text(declaring->rooting->backend->context, own->description, VARIABLE_NAME), "work_item") == 0)
            name = "__work_item";
    if (!map_get(&declaring->work_items, subprogram))
        map_put(&declaring->work_items, subprogram,
                LLVMDIBuilderCreateAutoVariable(declaring->rooting->describer, subprogram, name, strlen(name),
                                                LLVMDIScopeGetFile(subprogram), LLVMDISubprogramGetLine(subprogram),
                                                declaring->work_item_type, false, LLVMDIFlagZero, 0));
    return map_get(&declaring->work_items, subprogram);
}

/* Declares the variables of each inlined call that the location lies in, once. */
static void declare_along(struct declaring *declaring, LLVMMetadataRef location)
{
    LLVMContextRef context = declaring->rooting->backend->context;
    for (LLVMMetadataRef call; location && (call = LLVMDILocationGetInlinedAt(location)); location = call) {
        LLVMMetadataRef subprogram = subprogram_of(context, LLVMDILocationGetScope(location));
        LLVMMetadataRef instance = LLVMDIBuilderCreateDebugLocation(context, 0, 0, subprogram, call);
        if (map_get(&declaring->seen, instance))
            return;
        map_put(&declaring->seen, instance, instance);
        for (const struct frame_variable *variable = map_get(&declaring->frame->variables, subprogram); variable;
             variable = variable->next)
            declare(declaring, variable, call);
        declare(declaring, &(struct frame_variable){.description = work_item_of(declaring, subprogram)}, call);
    }
}

/* Each load that shows the frame becomes a store of its address. */
static void declare_variables(struct rooting *rooting, LLVMValueRef function)
{
    struct backend *backend = rooting->backend;
    struct declaring declaring = {rooting, .work_items = {.pool = backend->pool}, .seen = {.pool = backend->pool}};
    FOR_EACH_IN_FUNCTION (load, function) {
        LLVMValueRef mark = LLVMGetMetadata(load, metadata_kind(backend, FRAME_METADATA)), number;
        if (!mark)
            continue;
        LLVMGetMDNodeOperands(mark, &number);
        declaring.frame = &backend->frames[LLVMConstIntGetZExtValue(number)];
        build_before(backend, load);
        declaring.slot = declaring.slot ? declaring.slot : build_variable(backend, backend->pointer);
        LLVMSetVolatile(LLVMBuildStore(backend->builder, access_pointer(load), declaring.slot), true);
        LLVMInstructionEraseFromParent(load);
    }
    if (!declaring.frame)
        return;
    declaring.work_item_type = describe_work_item(rooting);
    FOR_EACH_IN_FUNCTION (instruction, function)
        declare_along(&declaring, LLVMInstructionGetDebugLoc(instruction));
}

void describe_function(struct backend *backend, LLVMValueRef function)
{
    LLVMMetadataRef location = backend->debugging == NO_DEBUGGING ? NULL : first_location(function);
    if (!location)
        return;
    struct rooting rooting = begin_rooting(backend, shown_name(backend, function), location);
    LLVMSetSubprogram(function, rooting.root);
    root_locations(&rooting, function);
    if (backend->debugging == DEBUG_LINES)
        place_loops(backend, function);
    FOR_EACH_IN_FUNCTION (call, function) /* LLVM demands a location of any that it could inline */
        if (LLVMIsACallInst(call) && !LLVMIsAIntrinsicInst(call) && !LLVMInstructionGetDebugLoc(call) &&
            LLVMIsAFunction(LLVMGetCalledValue(call)) && !LLVMIsDeclaration(LLVMGetCalledValue(call)))
            LLVMInstructionSetDebugLoc(call, place_in_root(&rooting, 0));
    declare_variables(&rooting, function);
    LLVMDisposeDIBuilder(rooting.describer);
}
