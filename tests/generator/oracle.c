/* Each work-item of a group is a coroutine, which runs until its next barrier. */
#include "oracle.h"

#include "basics.h"
#include "source.h"
#include "work_item.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>
#include <unistd.h>

enum { STACK_SIZE = 1 << 16, FINISHED = -1 };

struct coroutine {
    struct work_item item;
    ucontext_t context;
    int barrier; /* the line at which it waits, or FINISHED */
    char stack[STACK_SIZE];
};

static void *library;
static const struct work_item **current_item;
static void (*entry)(void **arguments);
static void *entry_arguments[PARAMETERS];
static struct coroutine coroutines[MAX_GROUP_SIZE], *running;
static ucontext_t scheduler;
static char trap_message[80];

static void print_entry(const struct kernel *kernel, FILE *stream)
{
    char *body = source_of_body(kernel);
    fprintf(stream, "void enter_%" PRIu64 "(void **arguments) { seed_%" PRIu64 "(arguments[0]", kernel->seed,
            kernel->seed);
    for (enum parameter_number i = OUT + 1; i < PARAMETERS; i++) {
        if (!parameter_is_used(i, body))
            continue;
        if (parameters[i].role == ROLE_VALUE)
            fprintf(stream, ", *(%s*)arguments[%d]", parameters[i].type, i);
        else
            fprintf(stream, ", arguments[%d]", i);
    }
    fputs("); }\n", stream);
    free(body);
}

static void *find_symbol(const char *name)
{
    void *symbol = library ? dlsym(library, name) : NULL;
    if (!symbol)
        fail("%s", dlerror());
    return symbol;
}

void oracle_load(const struct kernel *kernels, size_t count, const char *source, const char *stem)
{
    char c_path[PATH_MAX], library_path[PATH_MAX];
    snprintf(c_path, sizeof c_path, "%s.c", stem);
    snprintf(library_path, sizeof library_path, "%s%s.so", *stem == '/' ? "" : "./", stem);
    FILE *stream = fopen(c_path, "w");
    if (!stream)
        fail("cannot write %s", c_path);
    fprintf(stream, "#include \"opencl_in_c.h\"\n%s", source);
    for (size_t i = 0; i < count; i++)
        print_entry(&kernels[i], stream);
    const char *command[] = {"clang-22",
                             "-w",
                             "-O0",
                             "-ffp-contract=off",
                             "-fexcess-precision=16",
                             "-fno-builtin",
                             "-fsigned-char",
                             "-fsanitize=undefined",
                             "-fsanitize-trap=all",
                             "-I",
                             GENERATOR_FOLDER,
                             "-fPIC",
                             "-shared",
                             "-nostartfiles",
                             c_path,
                             "-lm",
                             "-o",
                             library_path,
                             NULL};
    if (fclose(stream) != 0 || !run_command(command, false))
        fail("%s does not compile", c_path);
    library = dlopen(library_path, RTLD_NOW);
    current_item = find_symbol("work_item");
    remove(c_path);
    remove(library_path);
}

static void wait_at_barrier(int line)
{
    running->barrier = line;
    swapcontext(&running->context, &scheduler);
}

static void run_item(void)
{
    entry(entry_arguments);
    running->barrier = FINISHED;
}

static void split_number(size_t number, const size_t sizes[3], size_t ids[3])
{
    for (int d = 0; d < 3; number /= sizes[d++])
        ids[d] = number % sizes[d];
}

static void start_coroutine(struct coroutine *coroutine)
{
    getcontext(&coroutine->context);
    coroutine->context.uc_stack = (stack_t){.ss_sp = coroutine->stack, .ss_size = STACK_SIZE};
    coroutine->context.uc_link = &scheduler;
    makecontext(&coroutine->context, run_item, 0);
}

static void start_item(const struct work_item *group, const struct launch *launch, size_t number)
{
    struct work_item *item = &coroutines[number].item;
    start_coroutine(&coroutines[number]);
    *item = *group;
    item->number = number;
    split_number(number, item->local_size, item->local_id);
    for (int d = 0; d < 3; d++)
        item->global_id[d] = launch->global_offset[d] + item->group_id[d] * launch->local_size[d] + item->local_id[d];
}

static void run_to_barriers(size_t count, bool is_reversed)
{
    for (size_t i = 0; i < count; i++) {
        running = &coroutines[is_reversed ? count - 1 - i : i];
        *current_item = &running->item;
        swapcontext(&scheduler, &running->context);
    }
    for (size_t i = 1; i < count; i++)
        if (coroutines[i].barrier != coroutines[0].barrier)
            fail("work-items reach different barriers");
}

static void run_group(struct work_item group, const struct launch *launch, bool is_reversed)
{
    group.group_size = 1;
    for (int d = 0; d < 3; d++) {
        size_t left = launch->global_size[d] - group.group_id[d] * launch->local_size[d];
        group.group_size *= group.local_size[d] = left < launch->local_size[d] ? left : launch->local_size[d];
    }
    for (size_t i = 0; i < group.group_size; i++)
        start_item(&group, launch, i);
    do
        run_to_barriers(group.group_size, is_reversed);
    while (coroutines[0].barrier != FINISHED);
}

static void run_launch(const struct launch *launch, bool is_reversed, struct argument arguments[PARAMETERS])
{
    struct work_item group = {.wait_at_barrier = wait_at_barrier};
    size_t count = 1;
    for (enum parameter_number i = 0; i < PARAMETERS; i++)
        entry_arguments[i] = (arguments[i] = argument_create(launch, i)).data;
    for (int d = 0; d < 3; d++) {
        group.global_size[d] = launch->global_size[d];
        group.global_offset[d] = launch->global_offset[d];
        count *= group.group_count[d] = (launch->global_size[d] + launch->local_size[d] - 1) / launch->local_size[d];
    }
    for (size_t i = 0; i < count; i++) {
        split_number(is_reversed ? count - 1 - i : i, group.group_count, group.group_id);
        run_group(group, launch, is_reversed);
    }
}

static void report_trap(int number)
{
    (void)number;
    _Exit(write(STDERR_FILENO, trap_message, strlen(trap_message)) < 0 ? 1 : 2);
}

void oracle_run(const struct kernel *kernel, const struct launch *launch, struct argument results[PARAMETERS])
{
    char name[32];
    snprintf(name, sizeof name, "enter_%" PRIu64, kernel->seed);
    void *function = find_symbol(name);
    memcpy((void *)&entry, (const void *)&function, sizeof entry);

    snprintf(trap_message, sizeof trap_message, "generate-case: seed %" PRIu64 " has undefined behaviour\n",
             kernel->seed);
    sigaction(SIGILL, &(struct sigaction){.sa_handler = report_trap}, NULL);

    struct argument reversed[PARAMETERS];
    run_launch(launch, false, results);
    run_launch(launch, true, reversed);
    for (enum parameter_number i = 0; i < PARAMETERS; i++) {
        if (parameters[i].role == ROLE_RESULT &&
            memcmp(results[i].data, reversed[i].data, results[i].length * parameters[i].element_size) != 0)
            fail("seed %" PRIu64 " has a race on %s", kernel->seed, parameters[i].name);
        free(reversed[i].data);
    }
}
