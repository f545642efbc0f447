#!/usr/bin/env bash
# Every operation on every type, and transforms of every length up to 600 and of some long ones.
set -euo pipefail
test_vec_combining all
test_vec_fft all
