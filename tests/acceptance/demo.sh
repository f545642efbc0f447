#!/usr/bin/env bash
# The demo needs no compiler, says what it ran on, and draws the picture that the README shows.
# shellcheck source=tests/acceptance/checks.sh
source "$(dirname "$0")/checks.sh"
export ANYCL_COMPILER=none

expect '^Runs: .*(x86-64-v[1-4]|aarch64)' demo 'the picture.png' --size 640x360
grep -qE '^Time: +[0-9]+ ms' output || fail "the demo printed no time"

! demo --size 0x5 2>output || fail "the demo took an empty size"
grep -q '^usage: demo' output || fail "the demo did not show its usage: $(cat output)"
! demo missing/picture.png --size 8x8 >output 2>&1 || fail "the demo wrote into a missing folder"
grep -q 'cannot write missing/picture.png' output || fail "the demo did not name the file: $(cat output)"

need ffmpeg
expect 'PSNR.* average:(inf|[4-9][0-9]|1[0-9][0-9])' \
    ffmpeg -nostdin -i 'the picture.png' -i "$ANYCL_SOURCE_DIR/docs/demo.png" -lavfi psnr -f null -
