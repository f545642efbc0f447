/* Contexts, target machines, pass pipelines and bitcode. */
#include "compiler/support/llvm.h"

#include "compiler/support/memory.h"
#include "os/ascii.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/BitReader.h>
#include <llvm-c/BitWriter.h>
#include <llvm-c/Support.h>
#include <llvm-c/Target.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>

struct diagnostics {
    struct buffer *log;
    unsigned error_count;
};

static void log_diagnostic(LLVMDiagnosticInfoRef information, void *context)
{
    struct diagnostics *diagnostics = context;
    LLVMDiagnosticSeverity severity = LLVMGetDiagInfoSeverity(information);
    if (severity != LLVMDSError && severity != LLVMDSWarning)
        return;
    char *text = LLVMGetDiagInfoDescription(information);
    /* A loop hint that no pass could follow is no news to a kernel's author. */
    if (severity == LLVMDSError || !strstr(text, "unable to perform the requested transformation"))
        anycl__buffer_printf(diagnostics->log, "%s: %s\n", severity == LLVMDSError ? "error" : "warning", text);
    diagnostics->error_count += severity == LLVMDSError;
    LLVMDisposeMessage(text);
}

static struct diagnostics *diagnostics_of(LLVMContextRef context)
{
    return LLVMContextGetDiagnosticHandler(context) == log_diagnostic ? LLVMContextGetDiagnosticContext(context) : NULL;
}

static unsigned error_count(LLVMModuleRef module)
{
    struct diagnostics *diagnostics = diagnostics_of(LLVMGetModuleContext(module));
    return diagnostics ? diagnostics->error_count : 0;
}

/* LLVM makes and frees millions of small objects. */
static void tune_heap(void)
{
    mallopt(M_MXFAST, 20 * sizeof(size_t));
    mallopt(M_TOP_PAD, 8 << 20);
    mallopt(M_MMAP_THRESHOLD, 16 << 20);
}

LLVMContextRef create_context(struct buffer *log)
{
    tune_heap();
    struct diagnostics *diagnostics = allocate(1, sizeof *diagnostics);
    diagnostics->log = log;
    LLVMContextRef context = LLVMContextCreate();
    LLVMContextSetDiagnosticHandler(context, log_diagnostic, diagnostics);
    return context;
}

void dispose_context(LLVMContextRef context)
{
    struct diagnostics *diagnostics = diagnostics_of(context);
    LLVMContextDispose(context);
    free(diagnostics);
}

#define START_BACK_END(name)                \
    do {                                    \
        LLVMInitialize##name##TargetInfo(); \
        LLVMInitialize##name##Target();     \
        LLVMInitialize##name##TargetMC();   \
        LLVMInitialize##name##AsmPrinter(); \
    } while (0)

static void start_back_end(const char *triple)
{
    if (starts_with(triple, "x86_64")) {
        START_BACK_END(X86);
        LLVMInitializeX86AsmParser();
    } else if (starts_with(triple, "aarch64")) {
        START_BACK_END(AArch64);
        LLVMInitializeAArch64AsmParser();
    } else if (starts_with(triple, "amdgcn")) {
        START_BACK_END(AMDGPU);
        LLVMInitializeAMDGPUAsmParser();
    } else if (starts_with(triple, "nvptx")) {
        START_BACK_END(NVPTX);
    } else if (starts_with(triple, "spirv")) {
        START_BACK_END(SPIRV);
    }
}

/* A literal that ends in LL has 128 bits in OpenCL C, and no image has a library for such arithmetic. */
static void expand_wide_arithmetic(void)
{
    static const char *const options[] = {"anycl", "-expand-div-rem-bits=64", "-expand-fp-convert-bits=64"};
    static bool is_done;
    if (!is_done)
        LLVMParseCommandLineOptions(COUNT_OF(options), options, NULL);
    is_done = true;
}

static bool fail_with(char *message, const char *what, struct buffer *log)
{
    anycl__buffer_printf(log, "error: %s: %s\n", what, message);
    LLVMDisposeMessage(message);
    return false;
}

LLVMTargetMachineRef create_target_machine(const char *triple, const char *cpu, const char *features,
                                           LLVMCodeGenOptLevel level, struct buffer *log)
{
    LLVMTargetRef target;
    char *message;
    start_back_end(triple);
    expand_wide_arithmetic();
    if (LLVMGetTargetFromTriple(triple, &target, &message)) {
        fail_with(message, triple, log);
        return NULL;
    }
    return LLVMCreateTargetMachine(target, triple, cpu, features, level, LLVMRelocPIC, LLVMCodeModelDefault);
}

void set_llvm_option(const char *option)
{
    LLVMParseCommandLineOptions(2, (const char *[]){"anycl", option}, NULL);
}

/* Runs on `function`, or on the whole module if that is NULL. */
static bool run_pipeline(LLVMModuleRef module, LLVMValueRef function, const char *pipeline,
                         LLVMTargetMachineRef machine, struct buffer *log)
{
    unsigned errors_before = error_count(module);
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMPassBuilderOptionsSetLoopVectorization(options, false);
    LLVMPassBuilderOptionsSetLoopInterleaving(options, false);
    LLVMPassBuilderOptionsSetSLPVectorization(options, false);
    LLVMErrorRef error = function ? LLVMRunPassesOnFunction(function, pipeline, machine, options)
                                  : LLVMRunPasses(module, pipeline, machine, options);
    LLVMDisposePassBuilderOptions(options);
    if (!error)
        return error_count(module) == errors_before;
    char *message = LLVMGetErrorMessage(error);
    anycl__buffer_printf(log, "internal error: cannot run the passes '%s': %s\n", pipeline, message);
    LLVMDisposeErrorMessage(message);
    return false;
}

bool run_passes(LLVMModuleRef module, const char *pipeline, LLVMTargetMachineRef machine, struct buffer *log)
{
    return run_pipeline(module, NULL, pipeline, machine, log);
}

bool run_function_passes(LLVMValueRef function, const char *pipeline, LLVMTargetMachineRef machine, struct buffer *log)
{
    return run_pipeline(LLVMGetGlobalParent(function), function, pipeline, machine, log);
}

bool verify_module(LLVMModuleRef module, const char *stage, struct buffer *log)
{
    char *message = NULL;
    bool broken = LLVMVerifyModule(module, LLVMReturnStatusAction, &message);
    if (broken)
        anycl__buffer_printf(log, "internal error: invalid code after %s:\n%s", stage, message);
    LLVMDisposeMessage(message);
    return !broken;
}

static void take_bytes(LLVMMemoryBufferRef bytes, struct buffer *output)
{
    anycl__buffer_append(output, LLVMGetBufferStart(bytes), LLVMGetBufferSize(bytes));
    LLVMDisposeMemoryBuffer(bytes);
    if (output->failed)
        out_of_memory();
}

bool emit_module(LLVMModuleRef module, LLVMTargetMachineRef machine, LLVMCodeGenFileType type, struct buffer *output,
                 struct buffer *log)
{
    unsigned errors_before = error_count(module);
    LLVMMemoryBufferRef bytes;
    char *message;
    if (LLVMTargetMachineEmitToMemoryBuffer(machine, module, type, &message, &bytes))
        return fail_with(message, "cannot generate code", log);
    take_bytes(bytes, output);
    return error_count(module) == errors_before;
}

void write_bitcode(LLVMModuleRef module, struct buffer *output)
{
    take_bytes(LLVMWriteBitcodeToMemoryBuffer(module), output);
}

LLVMModuleRef read_bitcode(LLVMContextRef context, const void *data, size_t size)
{
    LLVMModuleRef module = NULL;
    LLVMMemoryBufferRef bytes = LLVMCreateMemoryBufferWithMemoryRangeCopy(data, size, "program");
    bool failed = LLVMParseBitcodeInContext2(context, bytes, &module);
    LLVMDisposeMemoryBuffer(bytes);
    return failed ? NULL : module;
}

void replace_instruction(LLVMValueRef instruction, LLVMValueRef value)
{
    LLVMReplaceAllUsesWith(instruction, value);
    LLVMInstructionEraseFromParent(instruction);
}

const char *value_name(LLVMValueRef value)
{
    size_t length;
    const char *name = LLVMGetValueName2(value, &length);
    return length ? name : "";
}
