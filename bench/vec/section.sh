# The benchmark's section on vector expressions, which bench/run reads in.
# shellcheck shell=bash disable=SC2154,SC2034 # the variables are bench/run's

build_boost_side() {
    [ -z "$builds" ] && [ -x "$boost" ] && return
    [ "$boost" -nt "$bench/vec/with_boost.cpp" ] && [ "$boost" -nt "$bench/vec/algorithms.c" ] && return
    "${CC:-cc}" -O2 -c "$bench/vec/algorithms.c" -o "$scratch/algorithms.o" &&
        "${CXX:-c++}" -O1 -w -DCL_TARGET_OPENCL_VERSION=120 "$bench/vec/with_boost.cpp" "$scratch/algorithms.o" \
            -lOpenCL -o "$boost"
}

# record_algorithms COLUMN COMMAND...
record_algorithms() {
    local column=$1 table item cost
    shift
    "$@" >"$scratch/algorithms.tsv" || [ "$column" != AnyCL ] || status=1
    while IFS=$'\t' read -r table item cost; do
        record "$table" "$item" "$column" "$cost"
    done <"$scratch/algorithms.tsv"
}

print_algorithms() {
    local table
    for table in reductions scans sorts; do
        print_table "$table" "${table^} against Boost.Compute, ms"
        awk -F '\t' -v table="$table" -f "$bench/vec/mean.awk" "$results"
    done
}

compare_on_cpu() {
    local name
    on_runtime AnyCL "$build/bin/bench-vec-expressions" || status=1
    for _ in 1 2; do
        record_algorithms AnyCL on_runtime AnyCL "$build/bin/bench-vec-algorithms"
        for name in "${runtime_names[@]:1}"; do
            [ -z "$boost" ] || record_algorithms "$name" on_runtime "$name" "$boost"
        done
    done
    print_algorithms
    "$build/bin/bench-vec-memory" || status=1
}

compare_on_gpu() {
    local results=$scratch/gpu.tsv
    local -x ANYCL_DEVICE=gpu
    "$build/bin/bench-vec-expressions" || status=1
    record_algorithms AnyCL "$build/bin/bench-vec-algorithms" with-large-sorts
    [ -z "$boost" ] || record_algorithms Boost "$anycl" run -- "$boost" with-large-sorts
    print_algorithms
}

boost=$build/bin/bench-vec-boost
if ! build_boost_side; then
    echo "bench: Boost.Compute cannot be compiled; going on without it"
    boost=''
fi
[ "$only" = gpu ] || compare_on_cpu
if [ "$only" != cpu ] && "$anycl" devices --json | grep -qiE '"type":\s*"gpu"'; then
    compare_on_gpu
elif [ "$only" = gpu ]; then
    echo "bench: no GPU was found" >&2
    status=1
fi
