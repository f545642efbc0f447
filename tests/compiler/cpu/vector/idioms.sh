#!/usr/bin/env bash
# Compares idioms.cl, with ids of one type and with each of the plans, with its scalar build.
set -euo pipefail
compare=$1 id=$2
shift 2
here=$(dirname "$0")
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT

"$ANYCL" build "$here/idioms.cl" -w -DID="$id" -t host --plan scalar -o "$folder/scalar.clb"
for plan in "$@"; do
    "$ANYCL" build "$here/idioms.cl" -w -DID="$id" -t host --plan "$plan" -o "$folder/$plan.clb"
    "$ANYCL_SOURCE_DIR/tests/cases/each-alternative" "$compare" "$folder/scalar.clb" "$folder/$plan.clb"
done
