#!/usr/bin/env bash
# From the design's example to a sealed program, by each compiler and for each object format.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
trap 'echo "failed at line $LINENO" >&2' ERR
cd "$scratch"

answer=3693.629767 # the same sum, taken in plain C
secrets='gain \* sin|M_PI|square|v \* v|kernel void|get_global_id'
cp "$ANYCL_SOURCE_DIR/tests/vec/design_example.c" app.c
mkdir khronos && ln -s /usr/include/CL khronos/CL
flags=(-Wall -Wextra -pedantic -Werror -I "$ANYCL_SOURCE_DIR/include" -isystem khronos)
libraries=("$ANYCL_BUILD_DIR/lib/libanycl-vec.a" "$ANYCL_BUILD_DIR/lib/libanycl.a" -lpthread -ldl)

# refuses WORDS COMMAND...
refuses() {
    local words=$1
    shift
    if "$@" 2>messages || ! grep -qF -- "$words" messages; then
        echo "expected '$words' from: $*" >&2
        cat messages >&2
        return 1
    fi
}

build() {
    anycl build -t host "$@"
}

runs_alone() {
    [ "$(ANYCL_COMPILER=none ANYCL_CACHE_DIR=none "$@")" = $answer ]
}

# seals PROGRAM [OPTION...]
seals() {
    grep -qaE "$secrets" "$1"
    anycl seal "$@"
    if grep -aoE "$secrets" "$1"; then return 1; fi
}

both_ways_of_running() {
    gcc -std=c11 -g "${flags[@]}" -c app.c
    gcc app.o "${libraries[@]}" -o developing
    [ "$(ANYCL_SHOW_KERNELS=1 ./developing 2>shown)" = $answer ]
    grep -q 'sin(.*M_PI \*' shown
    ANYCL_COMPILER=none ANYCL_CACHE_DIR=none refuses 'app.c:13: ' ./developing
    ANYCL_COMPILER=off ANYCL_CACHE_DIR=off refuses 'FILE is its object file' ./developing
    [ ! -e off ]

    build app.o -o kernels.c 2>messages
    [ ! -s messages ]
    gcc -c kernels.c
    gcc app.o kernels.o "${libraries[@]}" -o app
    runs_alone ./app
    seals app
    runs_alone ./app
    cp app sealed
    anycl seal app
    cmp app sealed
}

bundles_beside_the_program() {
    build app.o -o kernels.clb
    cp developing beside
    refuses 'app.c:14: error: no bundle' anycl seal beside
    cmp developing beside
    seals beside --bundle kernels.clb
    runs_alone env ANYCL_BUNDLES=kernels.clb ./beside
    refuses 'app.c:13: the program is sealed' ./beside
}

other_compilers() {
    clang-22 -std=c11 -O2 "${flags[@]}" -c app.c -o clang.o
    clang-22 -std=c11 -O2 -flto "${flags[@]}" -c app.c -o bitcode.o
    gcc -std=c11 -O2 -flto "${flags[@]}" -c app.c -o slim.o
    gcc -std=c11 -O2 -flto -ffat-lto-objects "${flags[@]}" -c app.c -o fat.o
    gcc -std=c11 -Df32=float -Du8=uint8_t "${flags[@]}" -fsyntax-only app.c
    g++ -std=c++11 -O2 "${flags[@]}" -x c++ -c app.c -o g++.o
    clang-22 -std=c++11 -O2 "${flags[@]}" -x c++ -c app.c -o clang++.o
    x86_64-w64-mingw32-gcc -std=c11 -O2 "${flags[@]}" -c app.c -o windows.obj
    aarch64-linux-gnu-gcc -std=c11 -O2 "${flags[@]}" -c app.c -o aarch64.o
    ar rc library.a clang.o windows.obj
    refuses -ffat-lto-objects build slim.o -o other.clb

    # Each holds the same three programs and no other, and bitcode alone is enough to seal the program.
    build clang.o fat.o g++.o clang++.o windows.obj aarch64.o library.a developing -o other.clb
    [ "$(anycl inspect --json other.clb | jq '.programs | length')" = 3 ]
    build bitcode.o -o other.clb
    local object
    for object in slim.o g++.o clang++.o; do
        g++ -O2 $object kernels.o "${libraries[@]}" -o other
        seals other
        runs_alone ./other
    done
    cp developing beside
    seals beside --bundle other.clb
}

# number_at FILE OFFSET
number_at() {
    od -An -tu4 --endian=little -j "$2" -N 4 "$1" | tr -d ' '
}

windows_checksum() {
    x86_64-w64-mingw32-gcc windows.obj kernels.c -Wl,--noinhibit-exec -o app.exe 2>/dev/null
    local field=$(($(number_at app.exe 60) + 88)) stored
    local certificate_size=$((field + 84))
    cp app.exe signed.exe
    printf '\010' | dd of=signed.exe bs=1 seek=$certificate_size conv=notrunc status=none
    refuses 'is signed' anycl seal signed.exe

    seals app.exe
    stored=$(number_at app.exe $field)
    dd if=/dev/zero of=app.exe bs=1 seek=$field count=4 conv=notrunc status=none
    [ "$stored" = $(($(od -An -v -tu2 app.exe | awk '{ for (i = 1; i <= NF; i++) sum += $i }
                                                     END { print (sum - 1) % 65535 + 1 }') + $(stat -c %s app.exe))) ]
}

# The linker's ad-hoc signature must list the hash of each page as it is after sealing.
macos_signature() {
    printf '#define stderr 0\nint printf(const char *, ...), fprintf(void *, const char *, ...);\n' >khronos/stdio.h
    clang-22 --target=arm64-apple-macos11 -ffreestanding -O2 "${flags[@]}" -c app.c -o macos.o
    clang-22 --target=arm64-apple-macos11 -ffreestanding -c kernels.c -o macos-kernels.o
    rm khronos/stdio.h
    ld64.lld-22 -arch arm64 -platform_version macos 11 11 -undefined dynamic_lookup macos.o macos-kernels.o -o macos
    seals macos
    local signature page
    signature=$(llvm-objdump-22 --macho --private-headers macos | awk '/LC_CODE_SIGNATURE/ { found = 1 }
                                                                       found && /dataoff/ { print $2; exit }')
    tail -c +$((signature + 1)) macos | od -An -v -tx1 | tr -d ' \n' >signature
    head -c "$signature" macos | split -b 4096 - page.
    for page in page.*; do
        grep -q "$(sha256sum <"$page" | cut -c 1-64)" signature
    done
}

# Every macro is C11 and C++11 without a warning, and wrong types are compile errors.
all_operations() {
    local source=$ANYCL_SOURCE_DIR/tests/vec/every_macro.c
    gcc -std=c11 "${flags[@]}" -fsyntax-only "$source"
    clang-22 -std=c11 "${flags[@]}" -fsyntax-only "$source"
    g++ -std=c++11 "${flags[@]}" -fsyntax-only -x c++ "$source"
    clang-22 -std=c++20 "${flags[@]}" -fsyntax-only -x c++ "$source"
    sed 's/ANYCL_REAL_FFT(z, x/ANYCL_FFT(z, x/' "$source" >types.c
    refuses 'wrong types' gcc "${flags[@]}" -fsyntax-only types.c
    # A program without transforms carries neither their kernels nor their plans.
    if grep -aE 'anycl_stage|anycl__vec_plan|butterflies' developing; then return 1; fi
    grep -qa anycl_stage "$ANYCL_BUILD_DIR/bin/test_vec_sealed"
}

mistakes() {
    sed 's/gain \* sin/gain * sinn/' app.c >typo.c
    gcc "${flags[@]}" -c typo.c
    cp kernels.clb earlier.clb
    refuses "typo.c:14: error: use of undeclared identifier 'sinn'" build typo.o -o kernels.clb
    cmp kernels.clb earlier.clb
    gcc typo.o kernels.o "${libraries[@]}" -o stale
    refuses 'typo.c:14: error: no bundle' anycl seal stale

    head -c 2000 app.o >short.o
    refuses 'short.o is truncated' build short.o -o other.clb
    refuses 'is sealed' build sealed -o other.clb
    refuses 'is not a linked program' anycl seal app.o
    refuses 'cannot read' anycl seal missing

    sed 's/COUNT, x)/COUNT, gain)/' app.c >scalars.c
    refuses 'at least one is a vector' gcc "${flags[@]}" -fsyntax-only scalars.c
    sed 's/double gain = 2, total = 0/double gain = 2; bool total = 0/' app.c >bool.c
    refuses 'cannot be a bool' gcc "${flags[@]}" -include stdbool.h -fsyntax-only bool.c
    refuses 'cannot be a bool' g++ "${flags[@]}" -x c++ -fsyntax-only bool.c
}

both_ways_of_running
bundles_beside_the_program
other_compilers
windows_checksum
macos_signature
all_operations
mistakes
