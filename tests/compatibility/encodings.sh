#!/usr/bin/env bash
# A stored bundle is found by its keys however its files were saved, and serves no source that computes something else.
# shellcheck source=tests/cli/checks.sh
. "$ANYCL_SOURCE_DIR/tests/cli/checks.sh"
cp "$ANYCL_SOURCE_DIR"/tests/compatibility/encodings/* .
export ANYCL_BUNDLES=$ANYCL_SOURCE_DIR/tests/compatibility/encodings-1.clb

without_compiler() {
    ANYCL_COMPILER=none anycl run drop_in_linked - "$@"
}

sources=(latin-1.txt utf-16.txt crlf.txt unmarked.txt)
[ "$(without_compiler "" "${sources[@]}")" = "AnyCL 101 102 103 104" ]
sed -i s/100/200/ latin-1.inc
refuses 1 "a header has changed" without_compiler "" latin-1.txt
rm ./*.inc
[ "$(without_compiler "" "${sources[@]}")" = "AnyCL 101 102 103 104" ]

# The bundle's literal is in UTF-8.
refuses 1 "its literals turned into UTF-8" without_compiler "" literal.txt
[ "$(anycl run drop_in_linked - "" literal.txt)" = "AnyCL 3" ]
iconv -f LATIN1 -t UTF-8 literal.txt >converted.txt
[ "$(without_compiler "" converted.txt)" = "AnyCL 5" ]

# It lists no macros, but the source shows them.
[ "$(without_compiler "" optional.txt)" = "AnyCL 125" ]
refuses 1 "depends on the macro __OPENCL_C_VERSION__" without_compiler -cl-std=CL3.0 optional.txt
touch optional.inc
refuses 1 "has come or gone" without_compiler "" optional.txt
