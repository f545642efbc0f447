#!/usr/bin/env bash
# -include and -v.
# shellcheck source=tests/cli/checks.sh
. "$ANYCL_SOURCE_DIR/tests/cli/checks.sh"

mkdir kernels 'other headers'
echo '#define NAME here' >first.h
echo '#define NAME beside' >kernels/first.h
echo '#define TYPE int' >'other headers/second.h'
printf '\xef\xbb\xbfkernel void NAME(global TYPE *out)\r\n{\r\n    *out = VALUE;\r\n}\r\n' >kernels/k.cl
options=(kernels/k.cl -include first.h -I 'other headers' -include second.h)

# The working folder comes first, and then the usual places.
build "${options[@]}" -DVALUE=1 --depfile k.d --with-source -o k.clb
shows k.clb '[.programs[0].kernels[0].name, .programs[0].headers]' '["here",2]'
grep -qF "$PWD/first.h" k.d
grep -qF 'other\ headers/second.h' k.d
grep -qa '#define TYPE int' k.clb

refuses 1 "kernels/k.cl:3:12: error: use of undeclared identifier 'VALUE'" build "${options[@]}" -o k.clb
refuses 1 "'absent.h' file not found" build kernels/k.cl -include absent.h -o k.clb
refuses 2 '-include' build kernels/k.cl -o k.clb -include
refuses 2 'an #include could have' build kernels/k.cl -include 'a"b' -o k.clb

# -v changes nothing but the standard error.
build "${options[@]}" -DVALUE=1 -o quiet.clb
build "${options[@]}" -DVALUE=1 -v -o verbose.clb >printed 2>messages
cmp quiet.clb verbose.clb
[ ! -s printed ]
grep -q "clang.* -cc1 .* '-Iother headers' " messages
grep -qx 'anycl: read other headers/second.h' messages
grep -qE '^anycl: k with -DVALUE=1 has [0-9]+ bytes for x86-64-v1$' messages
