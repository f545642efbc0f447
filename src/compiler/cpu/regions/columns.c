/* Lays a local array of structs out as one array for each field, so that neighbouring elements' fields are whole
 * vectors. That takes an array whose every use is a scalar load or store of one element's field. */
#include "compiler/analysis/address.h"
#include "compiler/cpu/lower/item.h"
#include "compiler/cpu/passes.h"

enum { LARGEST_ELEMENT = 256, MOST_INDICES = 4 };

/* An access to the bytes at `field` of an element, whose number is `first` plus the scaled indices. */
struct field_access {
    LLVMValueRef instruction;
    int64_t first, field;
    struct gep_step indices[MOST_INDICES];
    unsigned index_count;
};

struct table {
    LLVMValueRef variable;
    int64_t element_size, length;
    unsigned char size_at[LARGEST_ELEMENT], start_at[LARGEST_ELEMENT]; /* of the field that has each byte, once known */
    struct field_access *accesses;
    unsigned access_count;
};

static bool is_address_step(LLVMValueRef value)
{
    return LLVMIsAGetElementPtrInst(value) ||
           (LLVMIsAConstantExpr(value) && LLVMGetConstOpcode(value) == LLVMGetElementPtr);
}

/* Until the end, `field` is the constant part of the offset. */
static bool add_step(const struct table *table, LLVMValueRef gep, struct field_access *access)
{
    for (int i = 1; i < LLVMGetNumOperands(gep); i++) {
        struct gep_step step = gep_step(gep, i);
        access->field += step.offset;
        if (!step.index)
            continue;
        if (step.scale <= 0 || step.scale % table->element_size != 0 || access->index_count == MOST_INDICES)
            return false;
        step.scale /= table->element_size;
        access->indices[access->index_count++] = step;
    }
    return true;
}

static bool add_access(struct backend *backend, struct table *table, struct field_access access)
{
    LLVMTypeRef type = access_type(access.instruction);
    int64_t size = (int64_t)size_of(backend, type), offset = access.field;
    access.field = (offset % table->element_size + table->element_size) % table->element_size;
    access.first = (offset - access.field) / table->element_size;
    if (component_count(type) != 1 || access.field + size > table->element_size || access.field % size != 0)
        return false;
    for (int64_t byte = access.field; byte < access.field + size; byte++) {
        if (table->size_at[byte] && (table->size_at[byte] != size || table->start_at[byte] != access.field))
            return false;
        table->size_at[byte] = size;
        table->start_at[byte] = access.field;
    }
    POOL_APPEND(backend->pool, table->accesses, table->access_count, access);
    return true;
}

static bool list_accesses(struct backend *backend, struct table *table, LLVMValueRef pointer, struct field_access place)
{
    FOR_EACH_USE (use, pointer) {
        struct field_access own = place;
        LLVMValueRef user = own.instruction = LLVMGetUser(use);
        bool is_understood = is_address_step(user)
                                 ? add_step(table, user, &own) && list_accesses(backend, table, user, own)
                                 : is_plain_access(user) && access_pointer(user) == pointer &&
                                       (LLVMIsALoadInst(user) || LLVMGetOperand(user, 0) != pointer) &&
                                       add_access(backend, table, own);
        if (!is_understood)
            return false;
    }
    return true;
}

static void move_access(struct backend *backend, const struct table *table, const struct field_access *access)
{
    LLVMBuilderRef builder = backend->builder;
    LLVMTypeRef type = access_type(access->instruction);
    uint64_t size = size_of(backend, type);
    build_before(backend, access->instruction);
    LLVMValueRef address =
        build_constant_offset(backend, table->variable, access->field * table->length + access->first * size);
    for (unsigned i = 0; i < access->index_count; i++)
        address = LLVMBuildGEPWithNoWrapFlags(builder, LLVMArrayType2(type, access->indices[i].scale), address,
                                              (LLVMValueRef[]){access->indices[i].index}, 1, "",
                                              access->first == 0 ? LLVMGEPFlagInBounds : 0);
    LLVMSetOperand(access->instruction, LLVMIsAStoreInst(access->instruction) != NULL, address);
    LLVMSetAlignment(access->instruction, 1);
}

static void split_array(struct backend *backend, LLVMValueRef variable)
{
    LLVMTypeRef element = LLVMGlobalGetValueType(variable);
    while (has_kind(element, LLVMArrayTypeKind))
        element = LLVMGetElementType(element);
    struct table table = {variable, (int64_t)size_of(backend, element), .accesses = NULL};
    if (!has_kind(element, LLVMStructTypeKind) || table.element_size == 0 || table.element_size > LARGEST_ELEMENT)
        return;
    table.length = (int64_t)size_of(backend, LLVMGlobalGetValueType(variable)) / table.element_size;
    if (table.length > 1 && list_accesses(backend, &table, variable, (struct field_access){0}))
        for (unsigned i = 0; i < table.access_count; i++)
            move_access(backend, &table, &table.accesses[i]);
}

void split_local_structs(struct backend *backend)
{
    FOR_EACH_GLOBAL (variable, backend->module)
        if (backend->plan && address_space_of(variable) == SPACE_LOCAL)
            split_array(backend, variable);
}
