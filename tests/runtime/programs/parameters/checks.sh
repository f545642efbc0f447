# shellcheck shell=bash disable=SC2034
# What the tests of parameters share.
here=$ANYCL_SOURCE_DIR/tests/runtime/programs/parameters
# shellcheck source=tests/cli/checks.sh
. "$ANYCL_SOURCE_DIR/tests/cli/checks.sh"
client=$ANYCL_BUILD_DIR/bin/parameters_client

# served ARGUMENT...: the client, with k.clb and no compiler.
served() {
    ANYCL_COMPILER=none ANYCL_BUNDLES=k.clb "$client" "$@"
}

# gives OUTPUT ARGUMENT...
gives() {
    local output
    output=$(served "${@:2}" 2>log) || stop "${*:2} failed: $(cat log)"
    [ "$output" = "$1" ] || stop "${*:2} gives $output, not $1"
}

# agrees FILE OPTIONS...: k.clb gives what a build from source does on the built-in device.
agrees() {
    local expected
    expected=$(ANYCL_DEVICE=cpu "$client" "$@" 2>log) || stop "$* failed from source: $(cat log)"
    gives "$expected" "$@"
}

# program LINE...: writes k.cl, whose kernel answers with N after those lines.
program() {
    printf '%s\n' "$@" 'kernel void answer(global ulong *out) { out[0] = N; }' >k.cl
}

types=(--param={B:bool,C:char,UC:uchar,S:short,US:ushort,I:int,U:uint,L:long,UL:ulong,F:float,D:double})
type_values=("-DB=true -DC='a' -DUC=255 -DS=(-32768) -DUS=0177 -DI=-2147483 -DU=0xFFFFFFFFu -DL=-5L -DUL=18446744073709551615ul -DF=1.5e-3f -DD=0x1.8p-3"
    '-DB=0 -DC=-128 -DUC=0 -DS=+7 -DUS=65535 -DI=2147483647 -DU=0U -DL=9223372036854775807 -DUL=1lu -DF=-.1F -DD=1e300')

divisors=(--param={I:int,U:uint,L:long,UL:ulong})
divisor_values=()
divisor_answers=
for number in 1 2 3 7 255 641 65536 1000003 2147483647; do
    divisor_values+=("-w -DI=$number -DU=$number -DL=-$number -DUL=$number"
        "-w -DI=-$number -DU=$((number * 2 + 1)) -DL=$((number * 4294967295)) -DUL=$(printf %uul $((-number)))")
    divisor_answers+="$number -$number "
done
divisor_values+=('-w -DI=-2147483648 -DU=0x80000000 -DL=0x4000000000000001 -DUL=0x8000000000000001')
divisor_answers+=-2147483648
