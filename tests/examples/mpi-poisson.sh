#!/usr/bin/env bash
# One rank and four give the same solution, within rounding. The solver itself compares it with the known one.
set -euo pipefail
mpiexec=$1 program=$2

# Everything stays on this machine's loopback and shared memory. The grid is small because ranks that share a core
# spin while they wait.
run_ranks() {
    UCX_TLS=self,sm "$mpiexec" -launcher fork -hosts 127.0.0.1 -localhost 127.0.0.1 -n "$1" "$program" 10
}

one=$(run_ranks 1)
four=$(run_ranks 4)
printf '%s\n' "$one" "$four"
awk -v one="${one##* }" -v four="${four##* }" 'BEGIN { exit !(one > 1 && (one - four) ^ 2 < (1e-10 * one) ^ 2) }'
