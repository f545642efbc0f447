#!/usr/bin/env bash
# The BOINC example without a client: its result, a start from a checkpoint, and its refusals.
set -euo pipefail
program=$1
scratch=$(mktemp -d)
cd "$scratch"
trap 'cat stderr.txt; rm -rf "$scratch"' EXIT

echo 1 999999 >in
"$program"
test "$(cat out)" = "837799 524"

echo 900000 626331 508 >checkpoint
"$program"
test "$(cat out)" = "626331 508"

echo '<app_init_data><gpu_type>NVIDIA</gpu_type><gpu_device_num>0</gpu_device_num></app_init_data>' >init_data.xml
"$program" && exit 1
grep -q "no device matches BOINC's NVIDIA GPU 0" stderr.txt

echo 5 4 >in
"$program" && exit 1
grep -q "must hold the first and the last start" stderr.txt
