/* Runs clang's compiler proper, without its driver, which would cost time and add a host's settings. */
#define _GNU_SOURCE
#include "compiler/front/front.h"

#include "bundle/cpu_features.h"
#include "bundle/limits.h"
#include "compiler/front/disguise.h"
#include "compiler/front/il/il.h"
#include "compiler/front/overlay.h"
#include "compiler/front/parameters/parameters.h"
#include "compiler/semantics/semantics.h"
#include "compiler/support/memory.h"
#include "compiler/support/tool.h"
#include "os/ascii.h"

#include <stdlib.h>
#include <string.h>

#define HEADER_FOLDER "lib/clang/22/include"

struct arguments {
    const char **words;
    size_t count;
    struct pool pool;
};

const struct front_target front_cpu_target = {.triple = "nvptx64--"};

static const char *const fixed_arguments[] = {
    "clang",
    "-cc1",
    "-o",
    "-",
    "-O2",
    "-disable-llvm-passes",
    "-disable-llvm-verifier",
    "-disable-free",
    "-fno-ident",
    "-fno-threadsafe-statics",
    "-ferror-limit",
    "20",
    "-nostdsysteminc",
    "-nobuiltininc",
    "-finclude-default-header",
    /* Real programs read memory through pointers to other types, and other drivers let them. */
    "-relaxed-aliasing",
    "-fgnu-keywords",
    /* Definite values in place of poison and undef: see semantics/values.c. Larger arrays would be costly to zero. */
    "-fno-strict-float-cast-overflow",
    "-fno-strict-return",
    "-no-enable-noundef-analysis",
    "-ftrivial-auto-var-init=zero",
    "-ftrivial-auto-var-init-max-size=128",
    /* Nothing in a result may depend on when or where it was built. */
    "-source-date-epoch",
    "0",
    "-fdebug-compilation-dir=.",
    /* Kernels switch to inline PTX on these. */
    "-U__NVPTX__",
    "-U__PTX__",
    "-U__CUDA_ARCH__",
    "-DCL_VERSION_3_1=310",
    /* Mistakes that the older compilers in vendors' drivers only warn about. */
    "-Wno-error=incompatible-pointer-types",
    "-Wno-error=int-conversion",
    "-Wno-error=implicit-int",
    "-Wno-error=return-mismatch",
    /* Advice about what has no effect here. */
    "-Wno-invalid-source-encoding",
    "-Wno-stack-exhausted",
    "-Wno-unknown-pragmas",
    "-Wno-unknown-warning-option",
    "-Wno-pedantic-core-features",
    "-Wno-pragma-once-outside-header",
    NULL,
};

static const struct {
    uint32_t flag;
    const char *argument;
} flag_arguments[] = {
    {OPTION_SINGLE_PRECISION_CONSTANT, "-cl-single-precision-constant"},
    {OPTION_CORRECT_DIVIDE_SQRT, "-cl-fp32-correctly-rounded-divide-sqrt"},
    {OPTION_UNIFORM_WORK_GROUP_SIZE, "-cl-uniform-work-group-size"},
    {OPTION_MAD_ENABLE, "-cl-mad-enable"},
    {OPTION_NO_SIGNED_ZEROS, "-cl-no-signed-zeros"},
    {OPTION_UNSAFE_MATH, "-cl-unsafe-math-optimizations"},
    /* Given these two themselves, clang would make poison of every INFINITY and NAN. */
    {OPTION_FINITE_MATH_ONLY, "-default-function-attr"},
    {OPTION_FINITE_MATH_ONLY, FINITE_MATH_ATTRIBUTE},
    {OPTION_FINITE_MATH_ONLY, "-U__FINITE_MATH_ONLY__"},
    {OPTION_FINITE_MATH_ONLY, "-D__FINITE_MATH_ONLY__=1"},
    {OPTION_FAST_RELAXED_MATH, "-D__FAST_RELAXED_MATH__=1"},
    {OPTION_KERNEL_ARG_INFO, "-cl-kernel-arg-info"},
    {OPTION_WARNINGS_ARE_ERRORS, "-Werror"},
    {OPTION_NO_WARNINGS, "-w"},
};

/* An extension or feature whose name holds this text goes with that device feature. */
static const struct {
    const char *text;
    uint32_t feature;
} feature_names[] = {
    {"fp64", FEATURE_DOUBLE},
    {"fp16", FEATURE_HALF},
    {"dot_product", ARITHMETIC_EXTENSIONS},
    {"bit_ops", ARITHMETIC_EXTENSIONS},
    {"float_atomics", ARITHMETIC_EXTENSIONS},
    {"__opencl_c_ext_fp", ARITHMETIC_EXTENSIONS},
    {"image", FEATURE_IMAGES},
    {"cl_khr_int64", FEATURE_INT64_ATOMICS},
    {"generic_address_space", FEATURE_GENERIC_ADDRESS_SPACE},
    {"program_scope", FEATURE_PROGRAM_SCOPE_VARIABLES},
    {"work_group_collective", FEATURE_WORK_GROUP_COLLECTIVES},
    {"subgroup", FEATURE_SUB_GROUPS},
    {"subgroup_extended_types", FEATURE_SUB_GROUP_TYPES},
    {"subgroup_non_uniform_vote", FEATURE_SUB_GROUP_VOTES},
    {"subgroup_ballot", FEATURE_SUB_GROUP_BALLOTS},
    {"subgroup_non_uniform_arithmetic", FEATURE_SUB_GROUP_ARITHMETIC},
    {"subgroup_shuffle", FEATURE_SUB_GROUP_SHUFFLES},
    {"subgroup_shuffle_relative", FEATURE_SUB_GROUP_RELATIVE_SHUFFLES},
    {"subgroup_clustered_reduce", FEATURE_SUB_GROUP_CLUSTERS},
    {"subgroup_rotate", FEATURE_SUB_GROUP_ROTATION},
};

#define EXTENSION_NAME(name, ...) #name,
#define FEATURE_NAME(name) #name,
static const char *const supported_names[] = {CPU_LANGUAGE_EXTENSIONS(EXTENSION_NAME)
                                                  CPU_LANGUAGE_FEATURES(FEATURE_NAME)};

static void add(struct arguments *arguments, const char *word)
{
    APPEND(arguments->words, arguments->count, word);
}

static void add_pair(struct arguments *arguments, const char *option, const char *value)
{
    add(arguments, option);
    add(arguments, value);
}

static void add_all(struct arguments *arguments, const char *const *words)
{
    for (; words && *words; words++)
        add(arguments, *words);
}

static bool is_absent(const char *name, uint32_t absent_features)
{
    for (size_t i = 0; i < COUNT_OF(feature_names); i++)
        if ((absent_features & feature_names[i].feature) && strstr(name, feature_names[i].text))
            return true;
    return false;
}

bool assumes_feature(const struct bundle_image *image, uint32_t features)
{
    for (uint32_t i = 0; i < image->assumption_count; i++)
        if (image->assumptions[i].least > 0 && is_absent(image->assumptions[i].macro, features))
            return true;
    return false;
}

/* clang knows few of these, and not in every version of the language. Those of Intel are for the CPU device alone. */
static void add_sub_group_macros(struct arguments *arguments, const struct front_target *target)
{
    for (size_t i = 0; i < COUNT_OF(supported_names); i++) {
        const char *name = supported_names[i];
        if (!starts_with(name, "cl_") || !strstr(name, "subgroup") || is_absent(name, target->absent_features))
            continue;
        bool is_offered = !target->is_gpu || !starts_with(name, "cl_intel_");
        add(arguments, pool_format(&arguments->pool, is_offered ? "-D%s=1" : "-U%s", name));
    }
}

static void add_features(struct arguments *arguments, uint32_t absent_features)
{
    add(arguments, "-cl-ext=-all");
    for (size_t i = 0; i < COUNT_OF(supported_names); i++)
        if (!is_absent(supported_names[i], absent_features))
            add(arguments, pool_format(&arguments->pool, "-cl-ext=+%s", supported_names[i]));
    /* clang defines none of these itself, and defines those below under OpenCL C 2.0 whatever it is told. */
    add(arguments, "-Dcl_ext_cxx_for_opencl=1");
    if (!(absent_features & FEATURE_IMAGES))
        add_all(arguments, (const char *[]){"-D__IMAGE_SUPPORT__=1", "-Dcl_khr_image2d_from_buffer=1", NULL});
    add_all(arguments, (const char *[]){"-U__opencl_c_pipes", "-U__opencl_c_device_enqueue", NULL});
}

static bool mentions(const struct source *source, const char *word)
{
    bool is_found = strstr(buffer_contents(&source->text), word) || strstr(source->options.canonical, word);
    for (size_t i = 0; i < source->header_count && !is_found; i++)
        is_found = memmem(source->headers[i].text.data, source->headers[i].text.size, word, strlen(word));
    return is_found;
}

/* clang's table of built-ins is far quicker than its whole header, but lacks Intel's. */
static bool needs_whole_header(const struct source *source, const struct front_target *target)
{
    return !target->is_gpu && !source->preprocesses_only && mentions(source, "intel_sub_group_");
}

/* The CPUs have NVIDIA's triple too. */
static const char *target_macro(const struct front_target *target)
{
    return !target->is_gpu                         ? "-D__ANYCL_CPU__=1"
           : starts_with(target->triple, "nvptx")  ? "-D__ANYCL_PTX__=1"
           : starts_with(target->triple, "amdgcn") ? "-D__ANYCL_AMDGPU__=1"
           : starts_with(target->triple, "spirv")  ? "-D__ANYCL_SPIRV__=1"
                                                   : "-D__ANYCL_OPENCL_C__=1";
}

static void add_target(struct arguments *arguments, const struct source *source, const struct front_target *target)
{
    add_pair(arguments, "-triple", target->triple);
    add(arguments, target_macro(target));
    if (target->cpu)
        add_pair(arguments, "-target-cpu", target->cpu);
    /* There __private and __generic have one number, so overloads on them would collide. front.c undoes this. */
    if (language_is_cpp(source->options.language) && strncmp(target->triple, "nvptx", strlen("nvptx")) == 0)
        add(arguments, "-faddress-space-map-mangling=no");
    add(arguments, target == &front_cpu_target ? "-D__OPENCL_VERSION__=310" : "-D__OPENCL_VERSION__=300");
    add_features(arguments, target->absent_features);
    add_sub_group_macros(arguments, target);
    if (!needs_whole_header(source, target))
        add(arguments, "-fdeclare-opencl-builtins");
    add_all(arguments, target->arguments);
}

static void add_options(struct arguments *arguments, const struct build_options *options)
{
    add(arguments, pool_format(&arguments->pool, "-cl-std=%s", anycl__language_name(options->language)));
    /* clang knows no OpenCL C 3.1, which adds only what the extensions have. */
    if (options->named_version == NEWEST_LANGUAGE_VERSION)
        add_all(arguments, (const char *[]){"-U__OPENCL_C_VERSION__", "-D__OPENCL_C_VERSION__=310", NULL});
    for (size_t i = 0; i < COUNT_OF(flag_arguments); i++)
        if (options->flags & flag_arguments[i].flag)
            add(arguments, flag_arguments[i].argument);
    for (size_t i = 0; i < options->warning_count; i++)
        add(arguments, options->warnings[i]);
    for (size_t i = 0; i < options->macro_count; i++) {
        const struct macro_option *macro = &options->macros[i];
        add_pair(arguments, "-U", macro->name);
        if (macro->value)
            add(arguments, pool_format(&arguments->pool, "-D%s%s=%s", macro->name, macro->parameters, macro->value));
    }
    for (size_t i = 0; i < options->include_folder_count; i++)
        add(arguments, pool_format(&arguments->pool, "-I%s", options->include_folders[i]));
}

/* __FILE__ names no folder of the machine that built it. */
static void hide_folder(struct arguments *arguments, const char *folder)
{
    const char *separator = folder[strlen(folder) - 1] == '/' ? "" : "/";
    if (!strchr(folder, '='))
        add(arguments, pool_format(&arguments->pool, "-fmacro-prefix-map=%s%s=", folder, separator));
}

/* Source that came as a string has one name, with headers or without. */
static void add_debugging(struct arguments *arguments, const struct source *source)
{
    add(arguments, source->variables ? "-debug-info-kind=standalone" : "-debug-info-kind=line-tables-only");
    add_all(arguments, (const char *[]){"-dwarf-version=4", "-debugger-tuning=gdb", NULL});
    if (!source->debug_folder)
        return;
    add(arguments, pool_format(&arguments->pool, "-fdebug-compilation-dir=%s", source->debug_folder));
    add(arguments, "-fdebug-prefix-map=" NAMED_HEADER_FOLDER "/=");
}

static void add_source(struct arguments *arguments, const struct source *source, const struct overlay *overlay)
{
    add_all(arguments,
            source->preprocesses_only ? (const char *[]){"-E", "-P", NULL} : (const char *[]){"-emit-llvm-bc", NULL});
    if (!source->keeps_names)
        add(arguments, "-discard-value-names");
    if (source->no_warnings)
        add(arguments, "-w");
    if (source->line_tables)
        add_debugging(arguments, source);
    hide_folder(arguments, source->folder);
    for (size_t i = 0; i < source->options.include_folder_count; i++)
        hide_folder(arguments, source->options.include_folders[i]);
    if (overlay->description.path)
        add_pair(arguments, "-ivfsoverlay", overlay->description.path);
    add_pair(arguments, "-x", language_is_cpp(source->options.language) ? "clcpp" : "cl");
    if (!source->path)
        add(arguments, "-");
    else
        add(arguments, pool_format(&arguments->pool, "%s%s", strchr("-@", source->path[0]) ? "./" : "", source->path));
}

static bool add_own_headers(struct arguments *arguments, struct buffer *log)
{
    char *folder = find_installed_file("lib/anycl/llvm/" HEADER_FOLDER, ANYCL_CLANG_HEADERS);
    if (folder)
        add_pair(arguments, "-internal-isystem", pool_format(&arguments->pool, "%s", folder));
    else
        anycl__buffer_append_text(log, "error: cannot find " ANYCL_CLANG_HEADERS "; install clang 22\n");
    bool found = folder;
    free(folder);
    return found;
}

/* clang writes the paths as C strings without their quotes. */
static void note_opened_files(struct source *source, const struct temporary_file *list)
{
    struct buffer escaped = {0};
    source->uncertain_files |= !temporary_read(list, &escaped);
    for (const char *c = anycl__buffer_text(&escaped); *c; c++) {
        c += *c == '\\' && c[1];
        anycl__buffer_append(&source->opened, c, 1);
    }
    anycl__buffer_free(&escaped);
}

/* With its headers, or as much as a source may have if some could not be found without clang. */
static size_t text_size(const struct source *source)
{
    size_t size = source->text.size + strlen(source->options.canonical);
    for (size_t i = 0; i < source->header_count; i++)
        size += source->headers[i].text.size;
    return source->uncertain_files ? LIMIT_SOURCE_SIZE : size;
}

static bool run_clang(struct source *source, struct arguments *arguments, struct buffer *bitcode, struct buffer *log)
{
    struct temporary_file opened;
    if (!temporary_create(&opened, NULL, 0, log))
        return false;
    add_pair(arguments, "-header-include-file", opened.path);
    add(arguments, NULL);
    struct buffer input = {0};
    if (!source->path)
        anycl__buffer_printf(&input, "#line 1 \"<source>\"\n%s", buffer_contents(&source->text));
    struct tool_run run;
    bool compiled = !input.failed && start_tool(&run, arguments->words, &input, log);
    if (compiled) {
        limit_tool(&run, clang_resources(text_size(source)));
        compiled = finish_tool(&run, bitcode, log);
    }
    note_opened_files(source, &opened);
    anycl__buffer_free(&input);
    temporary_remove(&opened);
    return compiled;
}

static bool compile_text(struct source *source, const struct front_target *target, struct buffer *bitcode,
                         struct buffer *log)
{
    struct arguments arguments = {0};
    struct overlay overlay;
    size_t log_start = log->size;
    add_all(&arguments, fixed_arguments);
    bool compiled = overlay_create(&overlay, source, log) && add_own_headers(&arguments, log);
    if (compiled) {
        add_target(&arguments, source, target);
        add_options(&arguments, &source->options);
        add_source(&arguments, source, &overlay);
        compiled = run_clang(source, &arguments, bitcode, log);
    }
    overlay_remove(&overlay);
    free(arguments.words);
    anycl__pool_free(&arguments.pool);
    return check_parameter_uses(source, target, compiled, log_start, log);
}

static bool compile_for_cpus(struct source *source, const struct front_target *target, struct buffer *bitcode,
                             struct buffer *log)
{
    struct pool pool = {0};
    struct source copy;
    size_t log_start = log->size;
    bool is_disguised = disguise_nvidia_builtins(source, &pool, &copy);
    bool compiled = compile_text(is_disguised ? &copy : source, target, bitcode, log);
    if (is_disguised) {
        restore_nvidia_builtins(log, log_start);
        source->opened = copy.opened;
        source->uncertain_files = copy.uncertain_files;
        anycl__buffer_free(&copy.text);
    }
    anycl__pool_free(&pool);
    return compiled;
}

bool front_run_clang(struct source *source, const struct front_target *target, struct buffer *bitcode,
                     struct buffer *log)
{
    if (source->linked) {
        anycl__buffer_append(bitcode, source->linked->data, source->linked->size);
        return true;
    }
    if (source_is_il(source))
        return translate_il(source, target, bitcode, log);
    return (target->is_gpu ? compile_text : compile_for_cpus)(source, target, bitcode, log);
}
