/* For code that is made from the rows of entry_points.def. */
#ifndef ANYCL_RUNTIME_CORE_PARAMETERS_H
#define ANYCL_RUNTIME_CORE_PARAMETERS_H

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and names */

/* These turn a list of types into parameters, and into their names. Names count down, so the last is always a1. */
#define COUNT(...) COUNT_OF(__VA_ARGS__, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0)
#define COUNT_OF(t1, t2, t3, t4, t5, t6, t7, t8, t9, t10, t11, t12, t13, t14, count, ...) count
#define JOIN(left, right) JOIN_EXPANDED(left, right)
#define JOIN_EXPANDED(left, right) left##right
#define EACH(item, ...) JOIN(EACH_, COUNT(__VA_ARGS__))(item, __VA_ARGS__)
#define EACH_1(item, type) item(type, a1)
#define EACH_2(item, type, ...) item(type, a2), EACH_1(item, __VA_ARGS__)
#define EACH_3(item, type, ...) item(type, a3), EACH_2(item, __VA_ARGS__)
#define EACH_4(item, type, ...) item(type, a4), EACH_3(item, __VA_ARGS__)
#define EACH_5(item, type, ...) item(type, a5), EACH_4(item, __VA_ARGS__)
#define EACH_6(item, type, ...) item(type, a6), EACH_5(item, __VA_ARGS__)
#define EACH_7(item, type, ...) item(type, a7), EACH_6(item, __VA_ARGS__)
#define EACH_8(item, type, ...) item(type, a8), EACH_7(item, __VA_ARGS__)
#define EACH_9(item, type, ...) item(type, a9), EACH_8(item, __VA_ARGS__)
#define EACH_10(item, type, ...) item(type, a10), EACH_9(item, __VA_ARGS__)
#define EACH_11(item, type, ...) item(type, a11), EACH_10(item, __VA_ARGS__)
#define EACH_12(item, type, ...) item(type, a12), EACH_11(item, __VA_ARGS__)
#define EACH_13(item, type, ...) item(type, a13), EACH_12(item, __VA_ARGS__)
#define EACH_14(item, type, ...) item(type, a14), EACH_13(item, __VA_ARGS__)
#define PARAMETER(type, name) type name
#define ARGUMENT(type, name) name
#define FIRST(...) JOIN(a, COUNT(__VA_ARGS__))

/* NOLINTEND(bugprone-macro-parentheses) */

#endif
