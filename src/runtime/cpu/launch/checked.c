/* All that the device does for the checker is to describe the memory that a launch may reach. */
#include "runtime/cpu/launch/checked.h"

#include "runtime/cpu/memory/memory.h"
#include "runtime/cpu/memory/shared_memory.h"
#include "runtime/programs/program.h"

#include <stdlib.h>

static struct checked_argument describe_argument(cl_kernel kernel, uint32_t index)
{
    const struct argument_state *state = &kernel->arguments[index];
    struct checked_argument argument = {kernel->signature->arguments[index].kind, state->is_shared_pointer,
                                        .memory = {.size = state->local_size}};
    cl_mem memory = state->memory;
    if (memory)
        argument.memory = (struct checked_memory){is_image(memory) ? (void *)&memory->image : memory->data,
                                                  memory->size, memory->flags};
    else if (state->is_shared_pointer)
        memcpy((void *)&argument.memory.start, kernel->block + kernel->interface->argument_offsets[index],
               sizeof(void *));
    return argument;
}

static void add_block(const struct shared_block *block, void *list)
{
    anycl__buffer_append(list, &(struct checked_memory){block->start, block->size, 0}, sizeof(struct checked_memory));
}

cl_int anycl__checked_begin(cl_kernel kernel, const struct abi_kernel *code, const uint64_t *chosen_local_size,
                            struct launch_checks **checks)
{
    REQUIRE(kernel->context, anycl__checker(), CL_INVALID_PROGRAM_EXECUTABLE, "the code needs `anycl check`");
    struct buffer blocks = {0};
    struct checked_argument *arguments = calloc(code->argument_count + 1, sizeof *arguments);
    for (uint32_t i = 0; arguments && i < code->argument_count; i++)
        arguments[i] = describe_argument(kernel, i);
    anycl__shared_memory_visit(kernel->context, add_block, &blocks);
    const struct compiler_request *request =
        anycl__program_from_handle(kernel->program)->devices->product.unchecked_request;
    struct checked_launch launch = {.kernel_name = kernel->signature->name,
                                    .source = request ? request->source : (struct bytes){0},
                                    .code = code,
                                    .chosen_local_size = chosen_local_size,
                                    .arguments = arguments,
                                    .shared_blocks = (const void *)blocks.data,
                                    .shared_block_count = blocks.size / sizeof(struct checked_memory)};
    *checks = arguments && !blocks.failed ? anycl__checker()->begin(&launch) : NULL;
    anycl__buffer_free(&blocks);
    free(arguments);
    REQUIRE_MEMORY(kernel->context, *checks);
    return CL_SUCCESS;
}

cl_int anycl__checked_run(struct launch_checks *checks, const struct abi_launch *launch,
                          const struct abi_worker *worker, struct share *share)
{
    const struct checker *checker = anycl__checker();
    struct thread_checks *thread = checker->join(checks, launch, worker);
    if (!thread)
        return CL_OUT_OF_HOST_MEMORY;
    for (struct chunk chunk; anycl__share_next(share, &chunk);)
        checker->run(thread, chunk.first, chunk.count);
    checker->leave(thread);
    return CL_SUCCESS;
}
