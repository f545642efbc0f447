# Plants a marker in every part of a program, and looks for it in the bundle. Builds it again from another folder.
# shellcheck shell=bash source=tests/compiler/gpu/common.sh
source "$(dirname "$0")/common.sh"

write_program() {
    mkdir -p "$1"
    cat >"$1/MARKER_header.h" <<'EOF'
#define MARKER_MACRO(x) ((x) * 3) /* MARKER in a comment */
typedef struct MARKER_tag { float MARKER_member[4]; } MARKER_type;
constant int MARKER_table[] = {2, 3, 5, 7};
EOF
    cat >"$1/program.clcpp" <<'EOF'
#include "MARKER_header.h"
global int MARKER_counter;
template <typename MARKER_parameter> __attribute__((noinline)) float MARKER_helper(MARKER_parameter MARKER_argument, int i)
{
    return sin(MARKER_MACRO(MARKER_argument.MARKER_member[i & 3]));
}
kernel __attribute__((annotate("MARKER"))) void work(global MARKER_type *MARKER_data, MARKER_type MARKER_value)
{
    local float MARKER_shared[64];
    int MARKER_variable = get_local_id(0), MARKER_array[] = {1, 4, 1, 5, 9, 2, 6, 5};
MARKER_label:
    MARKER_shared[MARKER_variable] = MARKER_helper(MARKER_value, MARKER_array[MARKER_table[MARKER_variable & 3]]);
    barrier(CLK_LOCAL_MEM_FENCE);
    MARKER_data->MARKER_member[0] = MARKER_shared[63 - MARKER_variable] + MARKER_counter++;
    printf("visible %d\n", MARKER_variable);
}
EOF
}

targets=host,ptx,spirv,opencl-c,gfx90a,gfx12-generic
! command -v ptxas >/dev/null || targets+=,sm_80
write_program MARKER_first
write_program 'MARKER second/deeper'
anycl build "$PWD/MARKER_first/program.clcpp" -g -t $targets -o first.clb
(cd 'MARKER second' && anycl build deeper/program.clcpp -g -t $targets -o ../second.clb)
cmp first.clb second.clb

has work first.clb
has visible first.clb
# Every cubin has .debug_frame, which only tells how to unwind a stack.
lacks 'MARKER|\.debug_[^f]|DebugInfo|\.loc\b' first.clb
LC_ALL=C lacks $'BC\xc0\xde' first.clb # bitcode

# PTX spells data as decimal bytes.
anycl inspect first.clb --extract ptx -o image
has "$(printf visible | od -An -tu1 | xargs | sed 's/ /, /g')"
lacks "$(printf MARKER | od -An -tu1 | xargs | sed 's/ /, /g')"

anycl inspect first.clb --extract opencl-c -o image
has visible
