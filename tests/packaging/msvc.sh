#!/usr/bin/env bash
# The tarball's static library for Visual Studio gives one executable, through CMake with clang-cl and lld-link.
#
# Microsoft's headers and libraries are not to be had on Linux. In their place are two headers of this test's own, the
# start-up code of msvc_start.c, and import libraries for what Wine's kernel32.dll and ucrtbase.dll export. So the link
# also shows that the library needs nothing else.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/user.sh"

unpack_tarball anycl
start_wine
mkdir sdk
for name in kernel32 ucrtbase; do
    { echo EXPORTS && llvm-readobj-22 --coff-exports "$WINEPREFIX/drive_c/windows/system32/$name.dll" |
        sed -n 's/^ *Name: \([A-Za-z_]\)/\1/p'; } >$name.def
    llvm-dlltool-22 -m i386:x86-64 -D $name.dll -d $name.def -l sdk/$name.lib
done
echo 'int printf(const char *, ...);' >sdk/stdio.h
: >sdk/intrin.h
ln -s "$CLANG" clang-cl
flags='/X /Zl /GS- /clang:-ffreestanding /clang:-mno-sse'
# shellcheck disable=SC2086
./clang-cl $flags /DWITH_UCRT /c /Fosdk/start.obj -- "$(dirname "$0")/msvc_start.c"

build_project -G Ninja -DCMAKE_PREFIX_PATH="$scratch/anycl" -DCMAKE_SYSTEM_NAME=Windows -DCMAKE_BUILD_TYPE=Release \
    -DCMAKE_C_COMPILER="$scratch/clang-cl" -DCMAKE_LINKER="$(command -v lld-link-22)" \
    -DCMAKE_AR="$(command -v llvm-lib-22)" -DCMAKE_RC_COMPILER=llvm-rc-22 \
    -DCMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY -DCMAKE_C_FLAGS="$flags /I$scratch/sdk" \
    -DCMAKE_EXE_LINKER_FLAGS="/manifest:no /nodefaultlib /WX /libpath:$scratch/sdk" \
    -DCMAKE_C_STANDARD_LIBRARIES="$scratch/sdk/start.obj kernel32.lib ucrtbase.lib"
expect_output 42 wine build/scale.exe
llvm-readobj-22 --coff-imports build/scale.exe | sed -n 's/^ *Name: //p' | sort >imported
diff imported - <<<$'kernel32.dll\nucrtbase.dll'

# It asks for no particular C runtime, so it fits /MT, /MD and their debugging forms.
library=anycl/lib/anycl/systems/windows-x86_64/lib/anycl-static.lib
if llvm-readobj-22 --coff-directives $library | grep -i -e defaultlib -e failifmismatch; then exit 1; fi
llvm-nm-22 --undefined-only --just-symbol-name $library | sed -n 's/^__imp_//p' | sort -u >through-dll
if grep -vxFf kernel32.def through-dll; then exit 1; fi
