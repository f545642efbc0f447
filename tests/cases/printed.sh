#!/usr/bin/env bash
# What printf-one-item.cl prints, which a case's header has no way to say. The argument is the runner.
set -euo pipefail

# The launch has 4 groups, and the runner makes it with each of its 3 fences.
output=$("$1" --test 'global 28 local 7' "$(dirname "$0")/launches/printf-one-item.cl")
diff <(printf 'sum 10,20,30,40 ok\n%.0s' {1..12}) <(sed '$d' <<<"$output")
