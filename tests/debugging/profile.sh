#!/usr/bin/env bash
# `anycl profile` counts and times rightly however the program reaches OpenCL, and the program notices nothing.
# shellcheck source=tests/debugging/checks.sh
. "$ANYCL_SOURCE_DIR/tests/debugging/checks.sh"

# row TOTAL COUNT NAME: a pattern for a row of the table.
row() {
    echo "^ +$1 +[0-9.]+% +$2( +[0-9.]+){3}  $3"
}

check_table() {
    says '^Kernels on ' "$(row "$(sed -n 's/^own timing //p' said)" 3 'heavy$')" '^Transfers on ' '^Builds$' \
        "$(row '[0-9.]+' 1 'build of heavy light$')"
    says "$(row '[0-9.]+' 603 'light$')"
    for transfer in 'write buffer, 1000' 'fill buffer, 16384' 'map buffer, 512' 'read rectangle, 128'; do
        says "$(row '[0-9.]+' 1 "$transfer bytes")"
    done
    lacks 'read buffer' said
    cmp plain.out watched.out
}

export OPTIONS=$'-DTEXT="\\"a\tb\\\\ \xff\\""'
profiled >plain.out 2>/dev/null
anycl profile -o trace.json -- profiled >watched.out 2>said
check_table
says '^Kernel heavy runs [0-9]+ work-items at a time' '^  vector width [0-9]+' '^    <source>:2: gather'
says "$(row '[0-9.]+' '[12]' 'code for heavy$')"

# The trace has the same commands. Those of one track do not overlap, and each lies within the wait for it.
traces() {
    local value
    value=$(jq -c "[.traceEvents[] | select(.ph == \"X\")] | $1" trace.json)
    [ "$value" = "$2" ] || stop "$1 is $value, not $2"
}
traces 'map(select(.cat == "kernel")) | length' 606
traces 'map(select(.name == "heavy") | .args.global) | unique' '[[4096]]'
traces 'map(select(.cat == "kernel" or .cat == "transfer")) | group_by(.tid) | length' 5
# shellcheck disable=SC2016
traces 'map(select(.cat == "kernel" or .cat == "transfer")) | group_by(.tid) |
        map(. as $track | range(1; length) | $track[.].ts + 0.0005 >= $track[. - 1].ts + $track[. - 1].dur) | all' true
traces '(map(select(.name == "heavy")) | last | .ts + .dur) <= (map(select(.name == "clFinish")) | last | .ts + .dur)' true
traces 'map(.args.options // empty)' '["-DTEXT=\"\\\"a\tb\\\\ ÿ\\\"\""]'

# A program that links the system's loader, through the drop-in and then through that loader itself.
anycl profile profiled_with_loader >watched.out 2>said
check_table
anycl profile env LD_PRELOAD="$("$CC" -print-file-name=libOpenCL.so.1)" profiled_with_loader >watched.out 2>said
check_table

# Nothing is lost if it ends abruptly, its status is passed on, and the programs that it starts are watched.
status=0
QUITS=yes anycl profile sh -c 'profiled; profiled' >/dev/null 2>said || status=$?
[ $status = 3 ]
says "$(row '[0-9.]+' 6 'heavy$')" "$(row '[0-9.]+' 2 'build of heavy light$')"

# Two programs that have a kernel of one name stay apart, and a bundle's kernel has a width.
build kernels.cl -o kernels.clb
ANYCL_BUNDLES=kernels.clb anycl profile sh -c "debugged - '' spins 9; debugged kernels.cl -DOTHER spins 9" >/dev/null 2>said
says 'spins \(program 1\)$' '^Kernel spins \(program [12]\)'
says 'spins \(program 2\)$'

refuses 0 'no kernel, transfer or build was seen' anycl profile true
refuses 127 'cannot run absent' anycl profile -o trace.json absent
jq -e '.traceEvents | length > 600' trace.json >/dev/null
refuses 2 'name the program' anycl profile -o trace.json
refuses 2 'holds something other than a trace' anycl profile -o kernels.cl true
refuses 1 'cannot write absent/trace.json' anycl profile -o absent/trace.json true
