# shellcheck shell=bash disable=SC2154 # bench/run sources this file
for runtime in "${runtime_names[@]}"{,,}; do # each function is timed briefly, so they take three turns
    on_runtime "$runtime" "$build/bin/bench-maths" "${libraries[$runtime]}" "$scratch/maths.cl" >"$scratch/maths.tsv" ||
        record maths "all" "$runtime" ""
    while IFS=$'\t' read -r name cost; do
        record maths "$name" "$runtime" "$cost"
    done <"$scratch/maths.tsv"
done
print_table maths "Maths functions, CPU nanoseconds per value"
