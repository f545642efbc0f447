add_bench_program(maths maths.c)
target_link_libraries(bench_maths PRIVATE m)
