#!/usr/bin/env bash
# Kernel files as people save them, their headers, and the files that `anycl build` writes.
# shellcheck source=tests/cli/checks.sh
source "$(dirname "$0")/checks.sh"

mkdir plain
printf '#include "scale.h"\n// café\nkernel void scale(global float *x) { *x *= \\\n FACTOR; }\n' >plain/scale.cl
printf '#pragma once\n/* größe */\n#define FACTOR \\\n 3\n' >plain/scale.h
build plain/scale.cl -o plain.clb

# However both files were saved and wherever they lie, the bundle is the same.
saved_as() {
    local folder="my grüne #1: \$kernels"
    mkdir -p "$folder"
    "$@" <plain/scale.cl >"$folder/scale.CL"
    "$@" <plain/scale.h >"$folder/scale.h"
    build "$scratch/$folder/scale.CL" -o saved.clb --depfile saved.d
    cmp plain.clb saved.clb
}
saved_as sed 's/$/\r/;1s/^/\xef\xbb\xbf/'
saved_as tr '\n' '\r'
saved_as iconv -f UTF-8 -t UTF-16
saved_as iconv -f UTF-8 -t UTF-32
saved_as sh -c 'printf "\376\377" && iconv -f UTF-8 -t UTF-16BE'
saved_as iconv -f UTF-8 -t LATIN1
saved_as sh -c 'cat && head -c 1 /dev/zero'

# No encoding is guessed, and a file that cannot be read says why.
iconv -f UTF-8 -t UTF-16BE plain/scale.cl >plain/unmarked.cl
refuses 1 'plain/unmarked.cl:1:2: error: this file starts with NUL bytes, like UTF-16' build plain/unmarked.cl -o out.clb
printf '\377\376x\0\075\330y\0' >plain/broken.h
echo '#include "broken.h"' >plain/broken.cl
refuses 1 'broken.h:1:2: error: this file has the mark of UTF-16LE, and iconv stops at byte 4' build plain/broken.cl -o out.clb

# make reads the depfile's awkward paths, sees a changed header, and survives a lost one.
printf 'include saved.d\nsaved.clb:\n\ttouch $@\n' >Makefile
make -q saved.clb
touch -d '+1 hour' my*/scale.h
refuses 1 '' make -q saved.clb
rm my*/scale.h
refuses 1 '' make -q saved.clb

# Headers come from beside their includer, then -I, then the working folder; a macro may name one.
mkdir 'some headers'
echo '#define FIRST 1' >'some headers/first.h'
echo '#error hidden' >first.h
echo '#define SECOND 2' >second.h
printf '#include "first.h"\n#include NAME\nkernel void k(global int *x) { *x = TWICE(FIRST + SECOND); }' >plain/found.cl
build plain/found.cl -o found.clb -I 'some headers' -DNAME='"second.h"' '-DTWICE(x)=(2 * (x))'
shows found.clb '.programs[0].headers' 2
refuses 0 'the stored source needs that file' build plain/found.cl -o found.clb -I 'some headers' -DNAME='"second.h"' \
    -DTWICE= --with-source
printf '\r\n\r\nmistake\r\n' >plain/bad.h
echo '#include "bad.h"' >plain/bad.cl
refuses 1 'plain/bad.h:3:1: error' build plain/bad.cl -o out.clb

: >empty.cl
refuses 0 "warning: empty.cl has no kernels" build empty.cl -o empty.clb
shows empty.clb '.programs[0].kernels' '[]'

# The source image stands without its headers. Each of these includes all before it, and is stored once.
mkdir layers
for i in {1..30}; do
    {
        echo "/* layer $i */" && echo "#ifndef LAYER_$i" && echo "#define LAYER_$i"
        seq -f '#include "%g.h"' $((i - 1))
        echo "int layer_$i(void) { return $i; }" && echo '#endif // of the guard'
    } >"layers/$i.h"
done
printf '#ifndef AGAIN\n#define AGAIN\n++*x;\n#endif\n' >layers/again.h
cat >layers/layered.cl <<'END'
#if 0
#include "scale.h"
#endif
#include "scale.h"
#include "30.h"
/*
#include "30.h"
*/
kernel void k(global int *x)
{
#include "again.h"
#undef AGAIN
#include "again.h"
#include "again.h"
    *x *= layer_1() + layer_30() + FACTOR;
}
END
build layers/layered.cl -I plain -o source.clb --with-source
anycl inspect source.clb --extract source -o layered.cl
[ "$(grep -c 'int layer_' layered.cl)" = 30 ]
build layered.cl -o flat.clb
anycl inspect flat.clb --extract x86-64-v1 -o flat.elf
anycl inspect source.clb --extract x86-64-v1 -o source.elf
cmp flat.elf source.elf

# A generated file is valid C and C++, registers and unregisters the very bytes, and links under MSVC's rules too.
build plain/scale.cl -o my-kernels.c
cat >main.c <<'END'
#include <stdio.h>
extern const unsigned char anycl_bundle_my_kernels[];
extern const size_t anycl_bundle_my_kernels_size;
int anycl_register_bundle(const void *data, size_t size) { return fwrite(data, 1, size, stdout) != size; }
int anycl_unregister_bundle(const void *data) { return fwrite(data, 1, anycl_bundle_my_kernels_size, stdout) == 0; }
int main(void) { return anycl_register_bundle(anycl_bundle_my_kernels, anycl_bundle_my_kernels_size); }
END
for compiler in 'gcc -x c -std=c90' 'gcc -x c++ -std=c++11' 'clang-22 -x c -std=c11' 'clang-22 -x c++'; do
    $compiler -Wall -Wextra -pedantic -Werror -c my-kernels.c
    gcc main.c my-kernels.o -o embedded
    ./embedded | cmp - <(cat plain.clb plain.clb plain.clb)
done
for target in x86_64 i686; do
    for language in c c++; do
        clang-22 --target=$target-pc-windows-msvc -x $language -Wall -Wextra -Werror -c my-kernels.c -o kernels.obj
        printf 'int %s(void) { return 0; }\n' anycl_register_linked_bundle anycl_unregister_bundle atexit |
            clang-22 --target=$target-pc-windows-msvc -x c -c - -o register.obj
        lld-link-22 /dll /noentry /nodefaultlib /opt:ref /out:kernels.dll kernels.obj register.obj
        grep -qa x86-64-v1 kernels.dll
    done
done
shows my-kernels.c '[.programs[].name]' '["scale"]'
build plain/scale.cl -o own.c --symbol own_name
grep -q 'own_name_size' own.c
