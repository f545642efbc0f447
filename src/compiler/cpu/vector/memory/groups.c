/* A load joins an earlier group and a store a later one, if nothing in between can touch the same bytes. Only the
 * order within one work-item matters, since work-items that race have no order to keep. */
#include "compiler/cpu/vector/memory/groups.h"

#include "compiler/cpu/lower/aliases.h"

#include <stdlib.h>
#include <string.h>

static int64_t access_size(LLVMValueRef access)
{
    return (int64_t)LLVMStoreSizeOfType(layout_of(access), access_type(access));
}

/* 0 if the instruction cannot be in a group. */
static unsigned unit_of(LLVMValueRef instruction)
{
    if (!is_plain_access(instruction) || has_kind(access_type(instruction), LLVMStructTypeKind))
        return 0;
    unsigned bits = bit_width(component_type(access_type(instruction), 0));
    bool is_whole = bits == 8 || bits == 16 || bits == 32 || bits == 64;
    return is_whole && access_size(instruction) <= MOST_RECORD_BYTES ? bits / 8 : 0;
}

static bool may_swap(LLVMValueRef access, LLVMValueRef other)
{
    if (!is_plain_access(other))
        return !has_side_effects(other) &&
               (!LLVMIsACallInst(other) || LLVMIsAIntrinsicInst(other) || LLVMIsALoadInst(access));
    if (LLVMIsALoadInst(access) && LLVMIsALoadInst(other))
        return true;
    if (are_separate(access, other))
        return true;
    int64_t distance = 0;
    return constant_distance(access_pointer(access), access_pointer(other), &distance) &&
           (distance >= access_size(access) || -distance >= access_size(other));
}

static LLVMValueRef away_from(LLVMValueRef leader, LLVMValueRef instruction)
{
    return LLVMIsALoadInst(leader) ? LLVMGetNextInstruction(instruction) : LLVMGetPreviousInstruction(instruction);
}

/* Loads are grouped first, and a store that passes the leader of some passes them all. */
static bool can_reach(const struct map *groups, LLVMValueRef leader, LLVMValueRef access)
{
    for (LLVMValueRef between = leader; between != access; between = away_from(leader, between)) {
        if (map_get(groups, between) != map_get(groups, leader) && !may_swap(access, between))
            return false;
        const struct access_group *loads = LLVMIsALoadInst(between) ? map_get(groups, between) : NULL;
        for (unsigned i = 1; loads && loads->leader == between && i < loads->member_count; i++)
            if (!may_swap(access, loads->members[i].access))
                return false;
    }
    return true;
}

static bool overlaps(const struct access_group *group, int64_t begin, int64_t end)
{
    for (unsigned i = 0; i < group->member_count; i++)
        if (begin < group->members[i].offset + access_size(group->members[i].access) && group->members[i].offset < end)
            return true;
    return false;
}

static bool try_to_join(const struct map *groups, struct access_group *group, LLVMValueRef access, int64_t widest,
                        bool can_check)
{
    int64_t offset = 0, step = 0;
    if (!group->unit || opcode_of(access) != opcode_of(group->leader) || unit_of(access) != group->unit)
        return false;
    LLVMValueRef origin = access_pointer(group->leader), pointer = access_pointer(access);
    if ((!constant_distance(origin, pointer, &offset) &&
         !(can_check && usual_distance(origin, pointer, &offset, &step))) ||
        offset % group->unit || offset < -widest || offset > widest)
        return false;
    int64_t begin = offset < group->begin ? offset : group->begin, end = offset + access_size(access);
    if ((end > group->end ? end : group->end) - begin > widest || overlaps(group, offset, end) ||
        !can_reach(groups, group->leader, access))
        return false;
    group->lowest_step = step < group->lowest_step ? step : group->lowest_step;
    group->highest_step = step > group->highest_step ? step : group->highest_step;
    group->begin = begin;
    group->end = end > group->end ? end : group->end;
    POOL_APPEND(groups->pool, group->members, group->member_count, (struct group_member){access, offset});
    return true;
}

/* The members are among the `reach` instructions beside the leader. */
static void gather_members(const struct shapes *shapes, struct map *groups, LLVMValueRef leader, unsigned reach,
                           bool can_check)
{
    struct access_group *group = pool_allocate(groups->pool, 1, sizeof *group);
    *group = (struct access_group){leader, .end = access_size(leader), .unit = unit_of(leader)};
    POOL_APPEND(groups->pool, group->members, group->member_count, (struct group_member){leader, 0});
    map_put(groups, leader, group);

    struct shape address = shape_of(shapes, access_pointer(leader));
    int64_t widest = is_linear(shape_of(shapes, leader)) ? 0 : MOST_RECORD_BYTES;
    if (address.kind == SHAPE_LINEAR && address.stride > -widest && address.stride < widest)
        widest = labs(address.stride);
    LLVMValueRef access = away_from(leader, leader);
    for (unsigned i = 0; access && i < reach && widest > group->unit; i++) {
        if (!map_get(groups, access) && !is_linear(shape_of(shapes, access)) &&
            try_to_join(groups, group, access, widest, can_check))
            map_put(groups, access, group);
        access = away_from(leader, access);
    }
}

struct map find_access_groups(const struct shapes *shapes, bool joins, struct pool *pool)
{
    enum { FURTHEST_MEMBER = 256 };
    unsigned reach = joins ? FURTHEST_MEMBER : 0;
    struct map groups = {.pool = pool};
    for (unsigned i = 0; i < shapes->cfg->block_count; i++) {
        LLVMBasicBlockRef block = shapes->cfg->blocks[i]->llvm;
        bool can_give_up = shapes->request.speculation == SPECULATE_GIVE_UP &&
                           !node_of(shapes->schedule, shapes->cfg->blocks[i])->after_effects;
        FOR_EACH_INSTRUCTION (load, block) {
            if (LLVMIsALoadInst(load) && unit_of(load) && !map_get(&groups, load))
                gather_members(shapes, &groups, load, reach, can_give_up);
            can_give_up &= !has_side_effects(load);
        }
        for (LLVMValueRef store = LLVMGetLastInstruction(block); store; store = LLVMGetPreviousInstruction(store))
            if (LLVMIsAStoreInst(store) && unit_of(store) && !map_get(&groups, store))
                gather_members(shapes, &groups, store, reach, true);
    }
    return groups;
}

struct record record_of(const struct access_group *group)
{
    struct record record = {group->begin, group->unit, .length = (group->end - group->begin) / group->unit};
    for (const struct group_member *member = group->members; member < group->members + group->member_count; member++) {
        unsigned count = component_count(access_type(member->access));
        memset(&record.used[(member->offset - group->begin) / group->unit], true, count);
        record.used_count += count;
    }
    return record;
}

bool is_gapless(const struct record *record, int64_t stride)
{
    return stride == record->length * record->unit && record->used_count == record->length;
}
