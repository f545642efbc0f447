/* Builds a variant by following the region's schedule. Masks and phis are variables, which LLVM later promotes: an
 * edge stores to those of its successor. */
#include "compiler/cpu/vector/widener.h"

#include <llvm-c/DebugInfo.h>

/* The blocks whose masks one block empties. */
struct dependants {
    const struct block **blocks;
    unsigned count;
};

struct control {
    struct widener widener;
    const struct schedule *schedule;
    LLVMBasicBlockRef *starts;     /* by node */
    struct mask *waiting;          /* by block: variables, for loop headers and has_own_mask */
    struct mask *masks;            /* by block: the lanes that run it */
    struct dependants *dependants; /* by block */
    struct mask all;
    struct map phis;       /* a struct wide of variables */
    LLVMValueRef *results; /* of a subroutine: variables, by component */
};

static struct wide *phi_variables(struct control *control, LLVMValueRef phi)
{
    struct widener *widener = &control->widener;
    struct backend *backend = widener->backend;
    struct wide *variables = map_get(&control->phis, phi);
    if (variables)
        return variables;
    LLVMTypeRef type = LLVMTypeOf(phi);
    struct shape shape = shape_of(widener->shapes, phi);
    variables = pool_allocate(control->phis.pool, 1, sizeof *variables);
    map_put(&control->phis, phi, variables);
    if (shape.kind == SHAPE_LINEAR)
        variables->first = build_variable(backend, type);
    if (shape.kind == SHAPE_LINEAR && shape.likely)
        variables->holds = build_variable(backend, backend->i1);
    if (is_linear(shape))
        return variables;
    variables->vectors =
        pool_allocate(control->phis.pool, component_count(type) * widener->parts, sizeof(LLVMValueRef));
    for (unsigned i = 0; i < component_count(type) * widener->parts; i++) {
        LLVMTypeRef scalar = component_type(type, i / widener->parts);
        variables->vectors[i] = build_variable(backend, stored_vector_type(widener, scalar));
    }
    return variables;
}

static void read_phi(struct control *control, LLVMValueRef phi)
{
    struct widener *widener = &control->widener;
    const struct wide *variables = phi_variables(control, phi);
    struct wide *wide = wide_of(widener, phi);
    wide->first = variables->first ? build_read(widener->backend, variables->first) : NULL;
    wide->holds = variables->holds ? build_read(widener->backend, variables->holds) : NULL;
    for (unsigned i = 0; variables->vectors && i < component_count(LLVMTypeOf(phi)) * widener->parts; i++)
        wide->vectors[i] = build_read(widener->backend, variables->vectors[i]);
}

/* Only the lanes of `mask` change. The variables are by component and then part. */
static void write_vectors(struct widener *widener, const LLVMValueRef *variables, LLVMValueRef value, struct mask mask)
{
    for (unsigned i = 0; !LLVMIsUndef(value) && i < component_count(LLVMTypeOf(value)) * widener->parts; i++) {
        unsigned part = i % widener->parts;
        bool is_condition = component_type(LLVMTypeOf(value), i / widener->parts) == widener->backend->i1;
        LLVMValueRef vector = (is_condition ? mask_of : vector_of)(widener, value, i / widener->parts, part);
        if (mask.parts[part])
            vector = LLVMBuildSelect(widener->builder, mask_to_condition(widener, mask.parts[part]), vector,
                                     build_read(widener->backend, variables[i]), "");
        LLVMBuildStore(widener->builder, vector, variables[i]);
    }
}

static void write_phi(struct control *control, LLVMValueRef phi, LLVMValueRef value, struct mask mask)
{
    struct widener *widener = &control->widener;
    LLVMBuilderRef builder = widener->builder;
    const struct wide *variables = phi_variables(control, phi);
    if (variables->first)
        LLVMBuildStore(builder, first_of(widener, value), variables->first);
    if (variables->holds)
        LLVMBuildStore(builder, LLVMIsUndef(value) ? constant_of(widener->backend->i1, 0) : holds_of(widener, value),
                       variables->holds);
    if (variables->vectors)
        write_vectors(widener, variables->vectors, value, mask);
}

static bool has_own_mask(const struct control *control, const struct block *block)
{
    return is_loop_header(block) ? loop_diverges(control->schedule, block->loop)
                                 : !has_all_lanes(control->schedule, node_of(control->schedule, block));
}

/* Sends lanes along an edge, and returns the node at which they wait. The phis change for the block's other lanes too,
 * which need not wait for the condition: any of them that gets there later brings its own value. */
static unsigned send(struct control *control, const struct block *successor, struct mask lanes)
{
    struct widener *widener = &control->widener;
    const struct node *node = widener->node;
    bool merges = edge_merges(control->schedule, node, successor);
    FOR_EACH_PHI (phi, successor->llvm)
        write_phi(control, phi, incoming_from(phi, node->block->llvm), merges ? widener->mask : (struct mask){0});
    for (unsigned part = 0; part < widener->parts && control->waiting[successor->index].parts[0]; part++) {
        LLVMValueRef variable = control->waiting[successor->index].parts[part];
        LLVMValueRef mask = lanes.parts[part] ? lanes.parts[part] : LLVMConstAllOnes(mask_type(widener));
        if (merges)
            mask = LLVMBuildOr(widener->builder, build_read(widener->backend, variable), mask, "");
        LLVMBuildStore(widener->builder, mask, variable);
    }
    return schedule_route(control->schedule, node->loop, successor);
}

static void go_on(struct control *control, unsigned target)
{
    LLVMBuildBr(control->widener.builder, control->starts[schedule_next(control->widener.node, target)]);
}

static void widen_uniform_branch(struct control *control, LLVMValueRef branch)
{
    struct widener *widener = &control->widener;
    struct backend *backend = widener->backend;
    LLVMBasicBlockRef edges[] = {add_block(backend, ""), add_block(backend, "")};
    LLVMValueRef copy =
        LLVMBuildCondBr(widener->builder, first_of(widener, LLVMGetCondition(branch)), edges[0], edges[1]);
    LLVMSetMetadata(copy, metadata_kind(backend, "prof"), LLVMGetMetadata(branch, metadata_kind(backend, "prof")));
    for (unsigned i = 0; i < 2; i++) {
        build_in(backend, edges[i]);
        go_on(control, send(control, widener->node->block->successors[i], widener->mask));
    }
}

static void widen_terminator(struct control *control, LLVMValueRef terminator)
{
    struct widener *widener = &control->widener;
    const struct node *node = widener->node;
    struct block *const *successors = node->block->successors;
    if (node->block->successor_count == 0) {
        if (LLVMGetNumOperands(terminator))
            write_vectors(widener, control->results, LLVMGetOperand(terminator, 0),
                          has_all_lanes(control->schedule, node) ? (struct mask){0} : widener->mask);
        go_on(control, schedule_route(control->schedule, node->loop, NULL));
    } else if (node->block->successor_count == 1) {
        go_on(control, send(control, successors[0], widener->mask));
    } else if (node->assumed) {
        struct mask strays =
            narrow_mask(widener, widener->mask, LLVMGetCondition(terminator), node->assumed != successors[0]);
        give_up_unless(widener, LLVMBuildNot(widener->builder, build_any(widener, strays), ""));
        go_on(control, send(control, node->assumed, widener->mask));
    } else if (node->divergent) {
        unsigned taken =
            send(control, successors[0], narrow_mask(widener, widener->mask, LLVMGetCondition(terminator), true));
        unsigned other =
            send(control, successors[1], narrow_mask(widener, widener->mask, LLVMGetCondition(terminator), false));
        go_on(control, taken < other ? taken : other);
    } else {
        widen_uniform_branch(control, terminator);
    }
}

static struct mask read_waiting(struct control *control, const struct block *block)
{
    struct mask mask = {0};
    FOR_EACH_PART (part, &control->widener)
        mask.parts[part] = build_read(control->widener.backend, control->waiting[block->index].parts[part]);
    return mask;
}

static void clear_waiting(struct control *control, const struct block *block)
{
    struct widener *widener = &control->widener;
    FOR_EACH_PART (part, widener)
        LLVMBuildStore(widener->builder, LLVMConstNull(mask_type(widener)), control->waiting[block->index].parts[part]);
}

static struct mask find_mask(struct control *control, const struct node *node)
{
    const struct block *block = node->block;
    if (has_own_mask(control, block))
        return read_waiting(control, block);
    if (is_loop_header(block))
        return control->masks[block->dominator->index];
    return block->loop ? control->masks[block->loop->header->index] : control->all;
}

static bool is_rare(const struct block *block)
{
    const struct block *from = block->predecessor_count == 1 ? block->predecessors[0] : NULL;
    int rare = from ? rare_successor(LLVMGetBasicBlockTerminator(from->llvm)) : -1;
    return rare >= 0 && from->successors[rare] == block;
}

static void skip_if_empty(struct control *control)
{
    struct widener *widener = &control->widener;
    LLVMBasicBlockRef run = add_block(widener->backend, ""),
                      skip = control->starts[bitset_first(widener->node->waiting)];
    LLVMValueRef is_empty = LLVMBuildNot(widener->builder, build_any(widener, widener->mask), "");
    if (is_rare(widener->node->block))
        build_likely_branch(widener->backend, is_empty, skip, run);
    else
        LLVMBuildCondBr(widener->builder, is_empty, skip, run);
    build_in(widener->backend, run);
}

static void widen_block(struct control *control, const struct node *node)
{
    struct widener *widener = &control->widener;
    const struct block *block = node->block;
    widener->mask = control->masks[block->index] = find_mask(control, node);
    if (is_loop_header(block))
        clear_waiting(control, block);
    if (node->may_be_empty)
        skip_if_empty(control);
    for (unsigned i = 0; i < control->dependants[block->index].count; i++)
        clear_waiting(control, control->dependants[block->index].blocks[i]);
    FOR_EACH_INSTRUCTION (instruction, block->llvm) {
        widener->backend->line = LLVMInstructionGetDebugLoc(instruction);
        LLVMSetCurrentDebugLocation2(widener->builder, widener->backend->line);
        if (LLVMIsAPHINode(instruction))
            read_phi(control, instruction);
        else if (LLVMIsATerminatorInst(instruction))
            widen_terminator(control, instruction);
        else
            widen_instruction(widener, instruction);
    }
    widener->backend->line = NULL;
}

static void widen_loop_end(struct control *control, const struct loop *loop)
{
    const struct schedule *schedule = control->schedule;
    unsigned first = schedule->node_count - 1;
    for (unsigned i = 0; i < loop->exit_count; i++) {
        unsigned route = schedule_route(schedule, loop->parent, loop->exits[i]);
        first = route < first ? route : first;
    }
    LLVMBuildCondBr(control->widener.builder, build_any(&control->widener, read_waiting(control, loop->header)),
                    control->starts[schedule->block_nodes[loop->header->index]],
                    control->starts[schedule_next(control->widener.node, first)]);
}

static LLVMValueRef add_variant(struct widener *widener)
{
    LLVMValueRef region = widener->shapes->cfg->function;
    bool is_masked = widener->shapes->request.speculation != SPECULATE_GIVE_UP;
    const char *name =
        pool_format(widener->backend->pool, "%s.%s", widener->item->name, is_masked ? "masked" : "unmasked");
    LLVMValueRef function = add_function_like(widener->backend, name, region, widener->backend->i1);
    for (unsigned i = 0; i < LLVMCountParams(region); i++)
        wide_of(widener, LLVMGetParam(region, i))->first = LLVMGetParam(function, i);
    /* This makes constants of the lanes that most shuffles take. */
    if (widener->shapes->request.is_sub_group)
        wide_of(widener, LLVMGetParam(region, ITEM_LANE))->first = constant_of(widener->backend->i64, 0);
    return function;
}

static struct mask build_active_lanes(struct widener *widener)
{
    struct mask mask = {0};
    if (widener->shapes->request.speculation == SPECULATE_GIVE_UP)
        return mask;
    LLVMValueRef active = build_splat(widener, LLVMGetParam(widener->function, ITEM_ACTIVE_COUNT));
    FOR_EACH_PART (part, widener)
        mask.parts[part] = condition_to_mask(
            widener, LLVMBuildICmp(widener->builder, LLVMIntSLT, lane_numbers(widener, widener->backend->i32, part, 1),
                                   active, ""));
    return mask;
}

static LLVMTypeRef result_type(const struct widener *widener)
{
    return LLVMGetReturnType(LLVMGlobalGetValueType(widener->function));
}

/* The mask is emptied by the nearest dominator that is in no other loop, since control that skips that one skips the
 * block too. If the function's entry did it, LLVM would take quadratic time to promote the variables. */
static void add_waiting(struct control *control, const struct block *block)
{
    struct widener *widener = &control->widener;
    FOR_EACH_PART (part, widener)
        control->waiting[block->index].parts[part] = build_variable(widener->backend, mask_type(widener));
    const struct block *dominator = block->dominator;
    while (dominator && !loop_contains(dominator->loop, block))
        dominator = dominator->dominator;
    if (dominator)
        POOL_APPEND(control->phis.pool, control->dependants[dominator->index].blocks,
                    control->dependants[dominator->index].count, block);
}

static void begin_function(struct control *control, bool is_variant)
{
    struct widener *widener = &control->widener;
    struct backend *backend = widener->backend;
    const struct cfg *cfg = control->schedule->cfg;
    widener->function = is_variant ? add_variant(widener) : add_wide_subroutine(widener);
    build_in(backend, LLVMAppendBasicBlockInContext(backend->context, widener->function, ""));
    for (unsigned i = 0; i < cfg->block_count; i++)
        if (has_own_mask(control, cfg->blocks[i]) || is_loop_header(cfg->blocks[i]))
            add_waiting(control, cfg->blocks[i]);
    control->all = is_variant ? build_active_lanes(widener) : (struct mask){{LLVMGetFirstParam(widener->function)}};
    control->results =
        pool_allocate(control->phis.pool, component_count(result_type(widener)), sizeof *control->results);
    for (unsigned c = 0; !is_variant && c < component_count(result_type(widener)); c++)
        control->results[c] = build_variable(backend, component_type(result_type(widener), c));
    for (unsigned i = 0; i < control->schedule->node_count; i++)
        control->starts[i] = add_block(backend, "");
    LLVMBuildBr(widener->builder, control->starts[0]);
    widener->give_up = add_block(backend, "give_up");
    build_in(backend, widener->give_up);
    LLVMBuildRet(widener->builder, LLVMConstNull(result_type(widener)));
}

static LLVMValueRef build_results(struct control *control)
{
    struct widener *widener = &control->widener;
    LLVMValueRef results = LLVMGetPoison(result_type(widener));
    for (unsigned c = 0; c < component_count(result_type(widener)); c++)
        results = build_with_component(widener, results, c, build_read(widener->backend, control->results[c]));
    return results;
}

static LLVMValueRef widen_function(struct backend *backend, const struct item *item, const struct shapes *shapes,
                                   unsigned width, bool is_variant);

static void widen_callees(struct widener *widener)
{
    FOR_EACH_IN_FUNCTION (call, widener->shapes->cfg->function) {
        struct call_form *form = find_call_form(widener->backend, widener->shapes, call, widener->width);
        if (form && !form->function)
            form->function = widen_function(widener->backend, widener->item, form->shapes, widener->width, false);
        if (form)
            map_put(&widener->calls, call, form);
    }
}

static LLVMValueRef widen_function(struct backend *backend, const struct item *item, const struct shapes *shapes,
                                   unsigned width, bool is_variant)
{
    struct pool pool = {0};
    const struct schedule *schedule = shapes->schedule;
    struct control control = {
        {backend, backend->builder, item, shapes, width, shapes->request.lanes / width, .values = {.pool = &pool},
         .plans = plan_accesses(backend, shapes, width, &pool), .calls = {.pool = &pool}, .stretches = {.pool = &pool}},
        schedule,
        pool_allocate(&pool, schedule->node_count, sizeof *control.starts),
        pool_allocate(&pool, shapes->cfg->block_count, sizeof *control.waiting),
        pool_allocate(&pool, shapes->cfg->block_count, sizeof *control.masks),
        pool_allocate(&pool, shapes->cfg->block_count, sizeof *control.dependants),
        .phis = {.pool = &pool},
    };
    widen_callees(&control.widener);
    begin_function(&control, is_variant);
    for (unsigned i = 0; i < schedule->node_count; i++) {
        const struct node *node = control.widener.node = &schedule->nodes[i];
        build_in(backend, control.starts[i]);
        if (i + 1 == schedule->node_count)
            LLVMBuildRet(backend->builder, is_variant ? constant_of(backend->i1, 1) : build_results(&control));
        else if (!node->reached)
            LLVMBuildUnreachable(backend->builder);
        else if (node->block)
            widen_block(&control, node);
        else
            widen_loop_end(&control, node->loop);
    }
    anycl__pool_free(&pool);
    return control.widener.function;
}

struct variant widen_region(struct backend *backend, const struct item *item, const struct shapes *shapes,
                            unsigned width)
{
    LLVMValueRef function = widen_function(backend, item, shapes, width, true);
    bool may_give_up = false;
    FOR_EACH_IN_FUNCTION (exit, function)
        if (LLVMIsAReturnInst(exit) && LLVMIsNull(LLVMGetOperand(exit, 0)))
            may_give_up = LLVMGetFirstUse(LLVMBasicBlockAsValue(LLVMGetInstructionParent(exit)));
    return (struct variant){function, shapes->request.lanes, may_give_up};
}
