# shellcheck shell=bash
# What the tests of `anycl check` share.
# shellcheck source=tests/cli/checks.sh
source "$ANYCL_SOURCE_DIR/tests/cli/checks.sh"
# shellcheck disable=SC2034 # for the tests
here=$ANYCL_SOURCE_DIR/tests/watch/check

# check STATUS ARGUMENT...: leaves what the command printed in `messages`, and its JSON in found.json.
check() {
    local expected=$1 status=0
    shift
    anycl check --json found.json "$@" >printed 2>messages || status=$?
    [ $status = "$expected" ] || stop "status $status, and not $expected: $(cat printed messages)"
}

# finds FILTER VALUE: jq's filter gives that value for the list of findings.
finds() {
    local value
    value=$(jq -c ".findings | $1" found.json)
    [ "$value" = "$2" ] || stop "$1 is $value, not $2"
}

# planted FILE: prints a line's number and a kind, for each that its comments name.
planted() {
    awk 'sub(/.*\/\/ finds /, "") { for (i = 1; i <= NF; i++) print NR, $i }' "$1" | sort -u
}
