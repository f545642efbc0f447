#!/usr/bin/env bash
# The arguments of `anycl build`, its failures, and what `anycl inspect` shows.
# shellcheck source=tests/cli/checks.sh
source "$(dirname "$0")/checks.sh"

cat >fill.cl <<'END'
#ifndef VALUE
#define VALUE 1
#endif
kernel __attribute__((reqd_work_group_size(8, 1, 1))) void fill(global int *out, local float *spare, short3 step)
{
    out[get_global_id(0)] = VALUE * step.x;
}
END
echo 'kernel void other(global int *out) { *out = 2; }' >other.cl

# Targets, in any order and spelling.
anycl build other.cl -o all.clb
shows all.clb '[.programs[0].images[].kind] | unique' '["amdgpu","cpu","opencl-c","ptx","spirv"]'
shows all.clb '[.programs[0].images[] | select(.kind == "cpu").target]' \
    '["aarch64","x86-64-v1","x86-64-v2","x86-64-v3","x86-64-v4"]'
anycl build other.cl -o one.clb -t ptx,x86-64-v2
anycl build other.cl -o two.clb -t X86_64-v2 -t ptx,ptx
cmp one.clb two.clb
anycl build other.cl -o two.clb -t ptx,x86-64-v2 -j1
cmp one.clb two.clb
refuses 2 "-j takes a number" build other.cl -o out.clb -j 0
refuses 2 "-j takes a number" build other.cl -o out.clb --jobs=many
build other.cl -o native.clb -t ptx,spirv,opencl-c --native-only
shows native.clb '[.programs[0].images[].target]' '["x86-64-v1"]'
refuses 2 "there is no target 'x86-65'" anycl build other.cl -o out.clb -t x86-65
refuses 2 "--native-only leaves out" anycl build other.cl -o out.clb -t ptx --native-only
refuses 2 "there is no plan 'fast'" env ANYCL_PLAN=fast anycl build other.cl -o out.clb

# Signatures. Names are kept only on request.
build fill.cl -o fill.clb
shows fill.clb '.programs[0].kernels[0].arguments' '[{"kind":"global"},{"kind":"local"},{"kind":"value","size":8}]'
shows fill.clb '.programs[0].kernels[0].attributes' '"reqd_work_group_size(8,1,1)"'
build fill.cl -o named.clb -cl-kernel-arg-info
anycl inspect named.clb >listing
grep -qF 'kernel fill(global int* out, local float* spare, short3 step)' listing

# Names and variants.
build --name first fill.cl other.cl -o both.clb
shows both.clb '[.programs[].name]' '["first","other"]'
mkdir again && cp other.cl again/fill.cl
refuses 1 "both give a program named 'fill'" build fill.cl again/fill.cl -o out.clb
build fill.cl -o variants.clb --variant -DVALUE=2 --variant '-D VALUE=3' -cl-mad-enable
shows variants.clb '[.programs[].options]' '["-cl-mad-enable -DVALUE=2","-cl-mad-enable -DVALUE=3"]'
refuses 1 "the same options" build fill.cl -o out.clb --variant -DVALUE --variant -DVALUE=1
build variants.clb fill.clb -o joined.clb
shows joined.clb '.programs | length' 3
build joined.clb -o joined.c
build joined.c -o back.clb
cmp joined.clb back.clb

# One image.
build fill.cl -o three.clb -DVALUE=3 -cl-mad-enable
anycl inspect three.clb --extract x86-64-v1 -o three.elf
anycl inspect variants.clb --extract x86-64-v1 --variant '-DVALUE=3 -cl-mad-enable' -o - | cmp - three.elf
refuses 1 "choose one with --name and --variant" anycl inspect variants.clb --extract x86-64-v1 -o out
refuses 1 "it has: x86-64-v1" anycl inspect three.clb --extract ptx -o out

# A failure names its cause, and leaves the earlier output as it was.
cp fill.clb kept.clb
printf '\nkernel void broken() { missing; }\n' >broken.cl
refuses 1 "broken.cl:2:24: error: use of undeclared identifier 'missing'" anycl build other.cl broken.cl -o kept.clb
echo 'int helper(int); kernel void k(global int *x) { *x = helper(1); }' >undefined.cl
refuses 1 helper build undefined.cl -o kept.clb
echo 'kernel void k(global int *x) { int idle; }' >warns.cl
refuses 0 "warning: unused variable 'idle'" build warns.cl -o out.clb -Wall
refuses 1 "error: unused variable 'idle'" build warns.cl -o kept.clb -Wall -Werror
refuses 1 "cannot read absent.cl" build absent.cl -o kept.clb
refuses 2 "'--fast' is unknown" build other.cl -o kept.clb --fast
cmp fill.clb kept.clb
refuses 1 "cannot write nowhere/out.clb" build other.cl -o nowhere/out.clb
refuses 1 "No space left" build other.cl -o /dev/full
refuses 2 "has the name of a source file" build other.cl -o fill.cl
echo '#include <anycl/vec.h>' | tee own.c >own.copy
refuses 2 "other than a bundle" build other.cl -o own.c
refuses 2 "other than a bundle" build other.cl -o own.copy
refuses 2 "other than a make rule" build other.cl -o own.clb --depfile own.c
refuses 2 "both name" build other.cl -o own.clb --depfile own.clb
refuses 2 "other than an image" anycl inspect fill.clb --extract host -o own.c
refuses 2 "other than an image" anycl inspect fill.clb --extract host -o ./fill.clb
cmp own.c own.copy
refuses 1 "give its object file" build own.c -t host -o own.clb
: >again.c
for _ in first second; do anycl build other.cl -t host -o again.c --depfile again.d; done
for _ in first second; do anycl build other.cl -t host -o "a b.bin" --depfile again.d; done
refuses 2 "has the name of a header" build other.cl -o kernels.h
refuses 2 "has the name of compiled C" build other.cl -o kernels.o
refuses 2 "anycl inspect --extract" build other.cl -t ptx -o kernels.ptx
echo '#include "shared.def"' >including.cl
echo '// kept' >shared.def
refuses 2 "holds something other" build including.cl -o shared.def
refuses 2 "holds something other" build including.cl -o out.clb --depfile including.cl
grep -q kept shared.def
refuses 2 "name the output" build other.cl
refuses 2 "-o needs a value" build other.cl -o

build fill.cl -o closed.clb <&- 2>&-
cmp fill.clb closed.clb

head -c -1 fill.clb >short.clb
refuses 1 "short.clb is truncated" anycl inspect short.clb
{ cat short.clb && printf '\252'; } >damaged.clb
refuses 1 "damaged.clb is damaged" anycl inspect damaged.clb
refuses 1 "is not a bundle" anycl inspect fill.cl

# Source lines reach the report, and nothing of them the image.
echo 'kernel void pick(global int *out, global int *from) { out[get_global_id(0)] = from[from[get_global_id(0)]]; }' >pick.cl
anycl build pick.cl -t x86-64-v3 -o reported.clb --report >report
grep -q "pick.cl for x86-64-v3" report
lacks pick.cl reported.clb
lacks .debug_ reported.clb

# Progress shows on a terminal alone. A slow pipe stands for a slow build: clang waits for its header.
mkfifo slow.h
printf '#define NAME(x) #x\n#include NAME(slow.h)\nkernel void k(void) {}\n' >slow.cl
{ sleep 2 && echo >slow.h; } &
script -qec 'anycl build slow.cl -o slow.clb -t x86-64-v1' /dev/null </dev/null >terminal.txt
wait
grep -q 'building, 0 of 1 steps done' terminal.txt
