#!/usr/bin/env bash
# A bundle for every target holds nothing of the source, and nothing of the place where it was built.
# shellcheck source=tests/cli/checks.sh
source "$(dirname "$0")/checks.sh"

mkdir -p SECRET_folder/SECRET_headers
cat >SECRET_folder/SECRET_headers/SECRET_header.h <<'END'
#define SECRET_MACRO 7 /* SECRET_comment */
typedef struct SECRET_tag { int SECRET_field[2]; float SECRET_weight; } SECRET_type;
constant int SECRET_table[] = {3, 1, 4, 1, 5, 9, 2, 6};
END
cat >SECRET_folder/plain.cl <<'END'
#include <SECRET_header.h>
__attribute__((noinline)) int SECRET_helper(int SECRET_parameter) { return SECRET_table[SECRET_parameter & 7]; }
kernel void shown(global SECRET_type *SECRET_pointer, SECRET_type SECRET_value)
{
    local int SECRET_shared[64];
    int SECRET_index = get_local_id(0);
    SECRET_shared[SECRET_index] = SECRET_helper(SECRET_index * SECRET_MACRO);
    barrier(CLK_LOCAL_MEM_FENCE);
SECRET_label:
    SECRET_pointer[SECRET_index].SECRET_weight = SECRET_shared[63 - SECRET_index] + SECRET_value.SECRET_weight;
}
END
cat >SECRET_folder/classes.clcpp <<'END'
namespace SECRET_space {
template <typename SECRET_T> struct SECRET_class {
    SECRET_T SECRET_member;
    __attribute__((noinline)) SECRET_T SECRET_method() const { return SECRET_member * 3; }
};
}
kernel void also_shown(global int *SECRET_pointer)
{
    *SECRET_pointer = SECRET_space::SECRET_class<int>{SECRET_pointer[1]}.SECRET_method();
}
END

targets=x86-64-v3,aarch64,ptx,spirv,opencl-c,gfx11-generic
anycl build "$scratch"/SECRET_folder/{plain.cl,classes.clcpp} -I SECRET_folder/SECRET_headers -t $targets -o first.clb
lacks SECRET first.clb
lacks .debug_ first.clb
lacks $'BC\xc0\xde' first.clb
shows first.clb '[.programs[].kernels[].name]' '["shown","also_shown"]'

mv SECRET_folder elsewhere
(cd elsewhere && TZ=Asia/Tokyo anycl build plain.cl classes.clcpp -I"$PWD/SECRET_headers/" -t $targets -o ../second.clb)
cmp first.clb second.clb

# Nor does the number of cores change a byte.
cpus=$(taskset -pc $$)
options=("$ANYCL_SOURCE_DIR/tests/cli/many-kernels.cl" -cl-std=CL2.0 -t aarch64 --plan scalar)
anycl build "${options[@]}" -o first.clb
taskset -c "${cpus##*[ ,-]}" anycl build "${options[@]}" -o second.clb
cmp first.clb second.clb

# Even what the source asks to know of its surroundings is the same everywhere.
echo 'kernel void where(global char *x) { *x = (__FILE__ __DATE__ __TIME__ __TIMESTAMP__)[*x]; }' >elsewhere/where.cl
build "$scratch/elsewhere/where.cl" -o first.clb
(cd elsewhere && TZ=Asia/Tokyo build where.cl -o ../second.clb)
cmp first.clb second.clb

build elsewhere/classes.clcpp -o open.clb --with-source
grep -qa SECRET_method open.clb
