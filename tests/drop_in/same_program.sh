#!/usr/bin/env bash
# A bundle serves source only where compiling it would give the same program.
# shellcheck source=tests/cli/checks.sh
. "$ANYCL_SOURCE_DIR/tests/cli/checks.sh"

# kernel FILE VALUE [LINE...]
kernel() {
    printf '%b\n' "${@:3}" "kernel void answer(global int *result) { *result = $2; }" >"$1"
}

# These take BUNDLES OPTIONS FILE...
with_compiler() {
    ANYCL_BUNDLES=$1 anycl run drop_in_linked - "${@:2}"
}

replay() {
    ANYCL_COMPILER=none with_compiler "$@"
}

# The bytes of a literal stay as they are, in a source and in its headers.
printf 'constant char name[] = "\351\265\0"; // \351\n' >name.h
kernel bytes.cl '1000 * sizeof name + (uchar)name[0] + (uchar)"\265"[0]' '#include "name.h"'
build bytes.cl -Werror -o bytes.clb
[ "$(with_compiler "" -Werror bytes.cl)" = "AnyCL 4414" ]
[ "$(replay bytes.clb "" bytes.cl)" = "AnyCL 4414" ]
printf 'constant char name[] = "\303\251\302\265\0"; // \351\n' >name.h
refuses 1 "a header has changed" replay bytes.clb "" bytes.cl
iconv -f LATIN1 -t UTF-16LE bytes.cl >unmarked.cl
refuses 1 "without a byte-order mark" with_compiler "" "" unmarked.cl

# Two versions of a header that is gone fit equally, unless one bundle is put first.
mkdir single double
echo '#define VALUE 1' >single/config.h
echo '#define VALUE 2' >double/config.h
kernel configured.cl VALUE '#include "config.h"'
for folder in single double; do
    anycl record -t x86-64-v1 -a -o both.clb drop_in_linked - "-I $folder" configured.cl
    build configured.cl -I $folder -o $folder.clb
done
[ "$(replay both.clb "-I double" configured.cl)" = "AnyCL 2" ]
rm -r single double
refuses 1 "To choose" replay both.clb "-I double" configured.cl
[ "$(replay double.clb:both.clb "" configured.cl)" = "AnyCL 2" ]

# An optional header counts when it comes and when it goes, unless it guards only a pragma.
kernel optional.cl VALUE '#if __has_include("tuning.h")\n#include "tuning.h"\n#else\n#define VALUE 1\n#endif' \
    '#if __has_include("idle.h")\n#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n#endif'
refuses 0 "whether there is a header tuning.h" build optional.cl -o absent.clb
touch idle.h
[ "$(replay absent.clb "" optional.cl)" = "AnyCL 1" ]
echo '#define VALUE 2' >tuning.h
[ "$(with_compiler absent.clb "" optional.cl)" = "AnyCL 2" ]
build optional.cl -w -o present.clb
[ "$(replay absent.clb:present.clb "" optional.cl)" = "AnyCL 2" ]
rm tuning.h
refuses 1 "has come or gone" replay present.clb "" optional.cl

# A header whose name is pieced together is left to a compiler, if there is one.
echo '#define VALUE 1' >part_1.h
kernel pieced.cl VALUE '#define TEXT(x) #x\n#define QUOTED(x) TEXT(x)\n#define PART(n, e) part_##n.e' \
    '#include QUOTED(PART(1, h))'
build pieced.cl -o pieced.clb
[ "$(replay pieced.clb "" pieced.cl)" = "AnyCL 1" ]
echo '#define VALUE 2' >part_1.h
[ "$(with_compiler pieced.clb "" pieced.cl)" = "AnyCL 2" ]
# Nor does the cache hide a header that comes to stand before it.
mkdir first second
mv part_1.h second
[ "$(with_compiler "" "-I first -I second" pieced.cl)" = "AnyCL 2" ]
echo '#define VALUE 3' >first/part_1.h
[ "$(with_compiler "" "-I first -I second" pieced.cl)" = "AnyCL 3" ]

# Another version of the language is served where the program is the same.
kernel plain.cl 7
kernel asking.cl VALUE '#if __OPENCL_C_VERSION__ >= CL_VERSION_2_0\n#define VALUE 2\n#else\n#define VALUE 1\n#endif'
build plain.cl asking.cl -o 1.2.clb
build plain.cl asking.cl -cl-std=CL3.0 -o 3.0.clb
for version in 2.0 3.0 3.1; do
    [ "$(replay 3.0.clb -cl-std=CL$version plain.cl asking.cl)" = "AnyCL 7 2" ]
    [ "$(replay 1.2.clb -cl-std=CL$version plain.cl)" = "AnyCL 7" ]
    refuses 1 "__OPENCL_C_VERSION__" replay 1.2.clb -cl-std=CL$version asking.cl
done
[ "$(with_compiler 1.2.clb -cl-std=CL3.1 asking.cl)" = "AnyCL 2" ]
refuses 1 "the newest is CL3.1" with_compiler 3.0.clb -cl-std=CL4.0 plain.cl
