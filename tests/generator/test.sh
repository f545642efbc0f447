#!/usr/bin/env bash
# The generator must repeat itself, notice a wrong result, and shrink a kernel without losing the failure.
set -euo pipefail

here=$(dirname "$(readlink -f "$0")")
bin=$ANYCL_BUILD_DIR/bin
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"

# The first kernel that has a barrier, and nothing that would skip its last line.
for seed in $(seq 0 99); do
    generate-case first.cl "$seed" 1
    if grep -q 'barrier(' first.cl && ! grep -q 'return;' first.cl; then break; fi
done
generate-case second.cl "$seed" 1
cmp first.cl second.cl
"$here/check-case" "$bin" plan-scalar first.cl

sed '$ s/^}$/out[0] = 0x5eed; }/' first.cl >wrong.cl
if "$here/check-case" "$bin" plan-scalar wrong.cl >output || ! grep '^FAIL.* argument 0:' output; then
    echo "a kernel with an added store gave no wrong result"
    exit 1
fi

generate-case shrunk.cl "$seed" --shrink sh -c '! grep -q "barrier(" shrunk.cl'
grep -q 'barrier(' shrunk.cl
[ "$(grep ';' shrunk.cl | wc -c)" -lt "$(grep ';' first.cl | wc -c)" ]
[ "$(grep -cF '[test]' shrunk.cl)" = 1 ]
"$here/check-case" "$bin" plan-scalar shrunk.cl
