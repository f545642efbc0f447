#!/usr/bin/env bash
# What scripts and older programs rely on: flags, variables, the keys of the JSON, and recordings. Only add to these.
# shellcheck source=tests/cli/checks.sh
. "$ANYCL_SOURCE_DIR/tests/cli/checks.sh"
here=$ANYCL_SOURCE_DIR/tests/compatibility

# accepts COMMAND FLAG...: its help names each.
accepts() {
    local help flag
    help=$(anycl "$1" --help)
    for flag in "${@:2}"; do
        grep -qwe "$flag" <<<"$help" || stop "anycl $1 has lost $flag"
    done
}

accepts build -o --output -t --targets --name --variant --with-source --native-only --symbol --depfile --report
accepts inspect --json --extract -o --name --variant --without-doubles
accepts devices --json --refresh
accepts run -- --as
accepts record --as --private -o --output -t --targets -a --append --native-only --symbol
accepts build --param
accepts record --param
accepts build --debug -include -v --verbose
accepts check --only --skip --json bounds races barriers uninitialized portability calls leaks
accepts profile -o --output
accepts cache info clear
accepts seal --bundle

for name in DEVICE VENDORS PROBE ISA THREADS COMPILER BUNDLES CACHE_DIR CACHE_SIZE LOG SHOW_KERNELS \
    DEBUG PERF WATCHER CHECKER RUN_FOLDER RUN_VENDORS RECORD_FOLDER RECORD_TARGETS; do
    grep -qaP "ANYCL_$name\x00" "$ANYCL_BUILD_DIR/lib/libanycl.so"
done

# has_keys PATH...: the JSON on the standard input has each, with its lists' indices left out.
has_keys() {
    local keys path
    keys=$(jq -r 'paths | map(strings) | join(".")')
    for path in "$@"; do
        grep -qxF "$path" <<<"$keys" || stop "the JSON has lost $path"
    done
}

anycl inspect "$here/format-1.clb" --json | has_keys format size programs.{name,options,key,headers} \
    programs.kernels.{name,attributes,arguments.kind,arguments.size} \
    programs.images.{target,kind,size,abi,version,needs,kernels}
anycl inspect "$here/format-2.clb" --json | has_keys programs.parameters.{name,type,defaults}
ANYCL_VENDORS='' OCL_ICD_VENDORS=libabsent.so anycl devices --json |
    has_keys devices.{index,name,vendor,type,platform,driver,default,isa,threads} skipped.{driver,origin,reason}

# A stored recording still has the keys of a build, and of each step of compiling and linking.
answers=$(ANYCL_COMPILER=none ANYCL_BUNDLES=$here/recording-1.clb anycl run drop_in_linked - -DVALUE=7 "$here/parts.cl" linked)
[ "$answers" = "AnyCL 7 7" ]

# The command gathers what the runtime of version 1 leaves in the folder of a recording.
# shellcheck disable=SC2016
refuses 1 $'warning: host\nanycl: error: gap\nanycl: out.clb holds 1 program' anycl record -o out.clb -t host sh -c \
    'cd "$ANYCL_RECORD_FOLDER" && cp "$0" a.clb && echo "$ANYCL_RECORD_TARGETS" >b.warning && echo gap >c.error' \
    "$here/format-1.clb"
