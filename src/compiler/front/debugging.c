/* The back end copies code between functions, which loses LLVM's records of variables. So each variable gets a marker
 * that is an ordinary call, and volatile accesses, which keep its memory up to date from one line to the next. */
#include "compiler/front/debugging.h"

#include "compiler/analysis/ir.h"
#include "compiler/analysis/map.h"
#include "compiler/semantics/semantics.h"
#include "compiler/support/llvm.h"
#include "os/ascii.h"

#include <llvm-c/DebugInfo.h>
#include <stdlib.h>
#include <string.h>

#define BODY_PREFIX "__clang_ocl_kern_imp_"
#define UNITS "llvm.dbg.cu"

struct marking {
    LLVMModuleRef module;
    LLVMContextRef context;
    LLVMBuilderRef builder;
    LLVMDIBuilderRef describer;
    struct map marked; /* allocas */
};

static LLVMValueRef *list_node(LLVMValueRef node, unsigned *count)
{
    *count = LLVMGetMDNodeNumOperands(node);
    LLVMValueRef *operands = allocate(*count, sizeof *operands);
    LLVMGetMDNodeOperands(node, operands);
    return operands;
}

LLVMMetadataRef node_operand(LLVMContextRef context, LLVMMetadataRef node, unsigned index)
{
    unsigned count;
    LLVMValueRef *operands = list_node(LLVMMetadataAsValue(context, node), &count);
    LLVMMetadataRef operand = index < count && operands[index] ? LLVMValueAsMetadata(operands[index]) : NULL;
    free(operands);
    return operand;
}

void set_node_operand(LLVMContextRef context, LLVMMetadataRef node, unsigned index, LLVMMetadataRef operand)
{
    LLVMReplaceMDNodeOperandWith(LLVMMetadataAsValue(context, node), index, operand);
}

const char *node_text(LLVMContextRef context, LLVMMetadataRef node, unsigned index)
{
    unsigned length;
    LLVMMetadataRef text = node_operand(context, node, index);
    return text ? LLVMGetMDString(LLVMMetadataAsValue(context, text), &length) : "";
}

LLVMMetadataRef subprogram_of(LLVMContextRef context, LLVMMetadataRef scope)
{
    while (scope && LLVMGetMetadataKind(scope) != LLVMDISubprogramMetadataKind)
        scope = node_operand(context, scope, SCOPE_PARENT);
    return scope;
}

bool has_debug_information(LLVMModuleRef module)
{
    return LLVMGetNamedMetadataNumOperands(module, UNITS) > 0;
}

bool keeps_variables(LLVMModuleRef module)
{
    return LLVMGetNamedFunction(module, VARIABLE_MARKER) || LLVMGetNamedFunction(module, REFERENCE_MARKER);
}

/* Debuggers would show these in place of the plain names, and cannot demangle those with address spaces. */
static void drop_linkage_name(LLVMContextRef context, LLVMMetadataRef subprogram)
{
    if (!subprogram)
        return;
    set_node_operand(context, subprogram, SUBPROGRAM_LINKAGE_NAME, LLVMMDStringInContext2(context, "", 0));
    drop_linkage_name(context, node_operand(context, subprogram, SUBPROGRAM_DECLARATION));
}

/* A kernel only calls a function that has its body. A debugger should see that one alone. */
static void hide_entry(const struct marking *marking, LLVMValueRef body)
{
    LLVMValueRef entry = LLVMGetNamedFunction(marking->module, value_name(body) + strlen(BODY_PREFIX));
    if (!entry)
        return;
    LLVMSetSubprogram(entry, NULL);
    FOR_EACH_IN_FUNCTION (instruction, entry)
        LLVMInstructionSetDebugLoc(instruction, NULL);
}

static LLVMValueRef after_allocas(LLVMValueRef instruction)
{
    while (LLVMIsAAllocaInst(instruction))
        instruction = LLVMGetNextInstruction(instruction);
    return instruction;
}

static void mark_variable(struct marking *marking, LLVMValueRef function, LLVMValueRef address,
                          LLVMMetadataRef variable)
{
    LLVMBuilderRef builder = marking->builder;
    LLVMValueRef memory = LLVMIsAAllocaInst(address);
    const char *name = memory ? VARIABLE_MARKER : REFERENCE_MARKER;
    if (!memory && LLVMIsAInstruction(address))
        return;
    LLVMPositionBuilderBefore(builder, after_allocas(memory ? memory : first_in_function(function)));
    LLVMSetCurrentDebugLocation2(builder, NULL);
    if (!memory) {
        memory = LLVMBuildAlloca(builder, LLVMTypeOf(address), "");
        LLVMBuildStore(builder, address, memory);
    }
    LLVMTypeRef type =
        LLVMFunctionType(LLVMVoidTypeInContext(marking->context), &(LLVMTypeRef){LLVMTypeOf(memory)}, 1, 0);
    LLVMValueRef marker = LLVMGetOrInsertFunction(marking->module, name, strlen(name), type);
    LLVMSetMetadata(LLVMBuildCall2(builder, type, marker, &memory, 1, ""),
                    LLVMGetMDKindIDInContext(marking->context, VARIABLE_MARKER, strlen(VARIABLE_MARKER)),
                    LLVMMetadataAsValue(marking->context, variable));
    map_put(&marking->marked, memory, memory);
}

static void mark_declared_variables(struct marking *marking, LLVMValueRef function)
{
    LLVMDbgRecordRef *records = NULL;
    size_t count = 0;
    FOR_EACH_IN_FUNCTION (instruction, function)
        for (LLVMDbgRecordRef record = LLVMGetFirstDbgRecord(instruction); record;
             record = LLVMGetNextDbgRecord(record))
            if (LLVMDbgRecordGetKind(record) == LLVMDbgRecordDeclare && LLVMDbgVariableRecordGetValue(record, 0))
                APPEND(records, count, record);
    for (size_t i = 0; i < count; i++)
        mark_variable(marking, function, LLVMDbgVariableRecordGetValue(records[i], 0),
                      LLVMDbgVariableRecordGetVariable(records[i]));
    free(records);
}

/* A variable in local memory will be no global, so it is described as one of its kernel's. */
static void mark_local_variable(struct marking *marking, LLVMValueRef global, LLVMMetadataRef variable)
{
    LLVMMetadataRef scope = LLVMDIVariableGetScope(variable);
    const char *name = node_text(marking->context, variable, VARIABLE_NAME);
    FOR_EACH_FUNCTION (function, marking->module) {
        if (LLVMGetSubprogram(function) != scope)
            continue;
        LLVMMetadataRef type = node_operand(marking->context, variable, VARIABLE_TYPE);
        mark_variable(marking, function, global,
                      LLVMDIBuilderCreateAutoVariable(marking->describer, scope, name, strlen(name),
                                                      LLVMDIVariableGetFile(variable), LLVMDIVariableGetLine(variable),
                                                      type, false, LLVMDIFlagZero, 0));
    }
}

/* Their expressions name address spaces, which a CPU lacks. Returns the descriptions that are no longer wanted. */
static struct map describe_globals(struct marking *marking, bool marks)
{
    struct map dropped = {.pool = marking->marked.pool};
    unsigned kind = LLVMGetMDKindIDInContext(marking->context, "dbg", strlen("dbg"));
    FOR_EACH_GLOBAL (global, marking->module) {
        size_t count;
        LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(global, &count);
        for (size_t i = 0; i < count; i++) {
            LLVMMetadataRef node = LLVMValueMetadataEntriesGetMetadata(entries, i);
            if (LLVMValueMetadataEntriesGetKind(entries, i) != kind)
                continue;
            set_node_operand(marking->context, node, GLOBAL_EXPRESSION,
                             LLVMDIBuilderCreateExpression(marking->describer, NULL, 0));
            if (LLVMGetPointerAddressSpace(LLVMTypeOf(global)) != SPACE_LOCAL)
                continue;
            map_put(&dropped, node, node);
            LLVMGlobalEraseMetadata(global, kind);
            if (marks)
                mark_local_variable(marking, global, LLVMDIGlobalVariableExpressionGetVariable(node));
        }
        LLVMDisposeValueMetadataEntries(entries);
    }
    return dropped;
}

static void drop_from_unit(LLVMContextRef context, LLVMMetadataRef unit, const struct map *dropped)
{
    LLVMMetadataRef list = node_operand(context, unit, UNIT_GLOBALS), *kept = NULL;
    unsigned count = 0, kept_count = 0;
    LLVMValueRef *globals = list ? list_node(LLVMMetadataAsValue(context, list), &count) : NULL;
    for (unsigned i = 0; i < count; i++)
        if (!map_get(dropped, LLVMValueAsMetadata(globals[i])))
            APPEND(kept, kept_count, LLVMValueAsMetadata(globals[i]));
    if (kept_count < count)
        set_node_operand(context, unit, UNIT_GLOBALS, LLVMMDNodeInContext2(context, kept, kept_count));
    free(kept);
    free(globals);
}

/* In its mode for OpenCL, gdb 13 takes && for ||. So the unit's contents move to one that is C, and leave it empty. */
static void describe_as_c(const struct marking *marking, LLVMValueRef unit)
{
    char *text = LLVMPrintValueToString(unit);
    bool is_opencl = strstr(text, "language: DW_LANG_OpenCL,");
    LLVMDisposeMessage(text);
    if (!is_opencl)
        return;
    LLVMContextRef context = marking->context;
    LLVMMetadataRef old = LLVMValueAsMetadata(unit);
    LLVMDIBuilderRef describer = LLVMCreateDIBuilder(marking->module);
    LLVMMetadataRef new = LLVMDIBuilderCreateCompileUnit(describer, LLVMDWARFSourceLanguageC11, LLVMDIScopeGetFile(old),
                                                         "AnyCL", strlen("AnyCL"), false, "", 0, 0, "", 0,
                                                         LLVMDWARFEmissionFull, 0, false, false, "", 0, "", 0);
    LLVMDIBuilderFinalize(describer);
    LLVMDisposeDIBuilder(describer);
    for (unsigned list = UNIT_ENUMERATIONS; list <= UNIT_GLOBALS; list++) {
        if (node_operand(context, old, list))
            set_node_operand(context, new, list, node_operand(context, old, list));
        set_node_operand(context, old, list, LLVMMDNodeInContext2(context, NULL, 0));
    }
    FOR_EACH_FUNCTION (function, marking->module)
        if (LLVMGetSubprogram(function) && node_operand(context, LLVMGetSubprogram(function), SUBPROGRAM_UNIT) == old)
            set_node_operand(context, LLVMGetSubprogram(function), SUBPROGRAM_UNIT, new);
}

static void rewrite_units(const struct marking *marking, struct map dropped, bool marks)
{
    unsigned count = LLVMGetNamedMetadataNumOperands(marking->module, UNITS);
    LLVMValueRef *units = pool_allocate(dropped.pool, count, sizeof *units);
    LLVMGetNamedMetadataOperands(marking->module, UNITS, units);
    for (unsigned i = 0; i < count; i++) {
        drop_from_unit(marking->context, LLVMValueAsMetadata(units[i]), &dropped);
        if (marks)
            describe_as_c(marking, units[i]);
    }
}

static void make_accesses_volatile(const struct marking *marking, LLVMValueRef function)
{
    FOR_EACH_IN_FUNCTION (access, function)
        if (is_plain_access(access) && map_get(&marking->marked, underlying_object(access_pointer(access))))
            LLVMSetVolatile(access, true);
}

static bool declares_variables(LLVMModuleRef module)
{
    FOR_EACH_FUNCTION (function, module)
        FOR_EACH_IN_FUNCTION (instruction, function)
            if (LLVMGetFirstDbgRecord(instruction))
                return true;
    return false;
}

void prepare_debug_information(LLVMModuleRef module, struct buffer *log)
{
    if (!has_debug_information(module))
        return;
    struct pool pool = {0};
    LLVMContextRef context = LLVMGetModuleContext(module);
    struct marking marking = {module, context, LLVMCreateBuilderInContext(context),
                              LLVMCreateDIBuilderDisallowUnresolved(module), .marked = {.pool = &pool}};
    bool marks = declares_variables(module);
    if (marks && has_recursion(module)) {
        anycl__buffer_append_text(log, "warning: a debugger will show no variables, because only optimisation can "
                                       "remove this program's recursion\n");
        marks = false;
    }
    FOR_EACH_FUNCTION (function, module) {
        drop_linkage_name(context, LLVMGetSubprogram(function));
        if (starts_with(value_name(function), BODY_PREFIX) && LLVMGetSubprogram(function))
            hide_entry(&marking, function);
    }
    rewrite_units(&marking, describe_globals(&marking, marks), marks);
    FOR_EACH_FUNCTION (function, module) {
        if (!marks || !LLVMGetSubprogram(function))
            continue;
        mark_declared_variables(&marking, function);
        make_accesses_volatile(&marking, function);
    }
    LLVMDisposeDIBuilder(marking.describer);
    LLVMDisposeBuilder(marking.builder);
    anycl__pool_free(&pool);
}
