/* Operations on the lanes of vectors. OpenCL C 1.2 cannot subscript one, so a variable index becomes a choice. */
#include "compiler/gpu/opencl_c/writer.h"

static struct c_type with_width(struct c_type type, unsigned width)
{
    return number_of(type.number.kind, type.number.bits, width);
}

static const char *lane_of(struct writer *writer, LLVMValueRef vector, struct c_type type, unsigned index)
{
    if (LLVMIsAConstant(vector) && !LLVMIsAConstantExpr(vector))
        return number_literal(writer, LLVMGetAggregateElement(vector, index), with_width(type, 1));
    return TEXT("%s.s%x", value_as(writer, vector, type), index);
}

static struct expression extract_lane(struct writer *writer, LLVMValueRef extraction, struct c_type type)
{
    LLVMValueRef vector = LLVMGetOperand(extraction, 0), index = LLVMGetOperand(extraction, 1);
    struct c_type lane = with_width(type, 1);
    int64_t known;
    bool is_known = constant_integer(index, &known) && known >= 0 && known < type.number.width;
    const char *text = lane_of(writer, vector, type, is_known ? (unsigned)known : 0);
    for (unsigned i = 1; !is_known && i < type.number.width; i++)
        text = TEXT("%s == %u ? %s : %s", expression_of(writer, index).text, i, lane_of(writer, vector, type, i), text);
    if (is_truth(LLVMTypeOf(extraction)))
        return (struct expression){TEXT("((%s) != 0)", text), c_type_of(writer, extraction)};
    return (struct expression){is_known ? text : TEXT("((%s)(%s))", type_name(writer, lane), text), lane};
}

static struct expression insert_lane(struct writer *writer, LLVMValueRef insertion, struct c_type type)
{
    LLVMValueRef value = LLVMGetOperand(insertion, 1), index = LLVMGetOperand(insertion, 2);
    const char *lane = is_truth(LLVMTypeOf(value)) ? TEXT("-%s", expression_of(writer, value).text)
                                                   : value_as(writer, value, with_width(type, 1));
    struct expression result = new_variable(writer, type);
    write_line(writer, "%s = %s;", result.text, operand_as(writer, insertion, 0, type));
    int64_t known;
    bool is_known = constant_integer(index, &known);
    for (unsigned i = 0; i < type.number.width; i++) {
        if (!is_known)
            write_line(writer, "%s.s%x = %s == %u ? %s : %s.s%x;", result.text, i, expression_of(writer, index).text, i,
                       lane, result.text, i);
        else if (i == known)
            write_line(writer, "%s.s%x = %s;", result.text, i, lane);
    }
    return result;
}

static struct expression shuffle_lanes(struct writer *writer, LLVMValueRef shuffle, struct c_type type)
{
    unsigned count = c_type_of(writer, shuffle).number.width, width = type.number.width;
    const char *swizzle = "", *lanes = "";
    bool is_swizzle = !LLVMIsAConstant(LLVMGetOperand(shuffle, 0));
    for (unsigned i = 0; i < count; i++) {
        unsigned source = LLVMGetMaskValue(shuffle, i) < 0 ? 0 : (unsigned)LLVMGetMaskValue(shuffle, i);
        is_swizzle &= source < width;
        swizzle = TEXT("%s%x", swizzle, source);
        lanes = TEXT(
            "%s%s%s", lanes, i ? ", " : "",
            lane_of(writer, LLVMGetOperand(shuffle, source >= width), type, source < width ? source : source - width));
    }
    struct c_type result = with_width(type, count);
    return (struct expression){is_swizzle ? TEXT("%s.s%s", operand_as(writer, shuffle, 0, type), swizzle)
                                          : TEXT("((%s)(%s))", type_name(writer, result), lanes),
                               result};
}

struct expression write_lane_operation(struct writer *writer, LLVMValueRef operation, LLVMOpcode opcode)
{
    struct expression vector = expression_of(writer, LLVMGetOperand(operation, 0));
    if (writer->piece->problem || LLVMIsAConstant(operation))
        return refuse_text(writer, "a vector of addresses", NULL);
    return opcode == LLVMExtractElement  ? extract_lane(writer, operation, vector.type)
           : opcode == LLVMInsertElement ? insert_lane(writer, operation, vector.type)
                                         : shuffle_lanes(writer, operation, vector.type);
}
