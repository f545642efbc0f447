#!/usr/bin/env bash
# The solver, the price and the clusters check themselves, against a known solution or a formula.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

conjugate_gradient
monte_carlo
k_means
heat | grep 'mean temperature 0\.150$'
[ "$(head -c 4 heat.png | tail -c 3)" = PNG ]
# The liquids separate, and neither is lost.
spectral | grep -E 'mean (\S+) before and \1 after, purity 0\.8$'
[ "$(head -c 4 spectral.png | tail -c 3)" = PNG ]
