#!/usr/bin/env bash
# One rank and four give the same count, and the four share the CPUs.
set -euo pipefail
mpiexec=$1 program=$2
log=$(mktemp)
trap 'rm -f "$log"' EXIT
unset ANYCL_THREADS

# Everything stays on this machine's loopback and shared memory.
run_ranks() {
    UCX_TLS=self,sm "$mpiexec" -launcher fork -hosts 127.0.0.1 -localhost 127.0.0.1 -n "$1" "$program" 1000000 2>"$log" ||
        echo "status $?"
    cat "$log" >&2
}

total_units() {
    sed -n 's/^rank [0-9]*, compute units \([0-9]*\),.*/\1/p' "$log" | awk '{ total += $1 } END { print total }'
}

test "$(run_ranks 1)" = "78498 primes below 1000000"
cpus=$(total_units)
test "$(run_ranks 4)" = "78498 primes below 1000000"
test "$(total_units)" = $((cpus > 4 ? cpus : 4))
