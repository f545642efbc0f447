#!/usr/bin/env bash
# Every pass and rule that may be skipped is one that the results do not depend on.
# shellcheck source=tests/acceptance/checks.sh
source "$ANYCL_SOURCE_DIR/tests/acceptance/checks.sh"
cases=("$ANYCL_SOURCE_DIR"/tests/cases/{barriers/tiles-and-registers,memory/bytes-and-records,control/atomic-retry-loop,values/open-values}.cl)

! ANYCL_SKIP=widen "$ANYCL" build "${cases[0]}" -t host -o k.clb 2>output || fail "a required pass was skipped"
names=$(sed -n 's/.*with commas between: //p' output)
[[ $names = *streaming* ]] || fail "the names were not listed: $(cat output)"

# All at once, and then every other one in turn.
for selection in p '1~2p' '2~2p'; do
    skipped=$(xargs -n 1 <<<"$names" | sed -n "$selection" | paste -s -d ,)
    ANYCL_SKIP=$skipped "$ANYCL_SOURCE_DIR/tests/cases/build-bundles" "$ANYCL" bundles '-t host' "${cases[@]}"
    expect ', 0 failed' "$1" --bundles bundles "${cases[@]}"
done

# Without the alternative that has twice the lanes, this twin's fallback would have the most.
twin=$ANYCL_SOURCE_DIR/tests/cases/launches/groups-of-one-with-one-buffer.cl
ANYCL_SKIP=try-twice-the-parts "$ANYCL_SOURCE_DIR/tests/cases/build-bundles" "$ANYCL" bundles '-t host --plan x86-64-v3' "$twin"
expect ', 0 failed' "$1" --bundles bundles "$twin"

ANYCL_TIME_PASSES=1 expect '^ *[0-9.]+ ms  widen$' "$ANYCL" build "${cases[0]}" -t host -o k.clb
