# Read in by bench/run: what `anycl check` costs, against a normal run and against Oclgrind. All run on one thread.
# shellcheck shell=bash disable=SC2154

# time_first_launch KERNEL COMMAND...: the command starts the harness, and fails if anything is found.
time_first_launch() {
    env ANYCL_THREADS=1 ANYCL_DEVICE=cpu "ANYCL_CACHE_DIR=$scratch/anycl-cache" "${@:2}" "$harness" first-launch --cpu-time \
        --folder "$bench" --ids 32 --only "$1" --runtime AnyCL --library "${libraries[AnyCL]}" 2>"$scratch/findings" ||
        { cat "$scratch/findings" >&2 && return 1; }
    grep -v ' 0 errors, 0 warnings$' "$scratch/findings" >&2 || true
}

# It fails on kernels with sub-groups, which it lacks.
time_oclgrind() {
    timeout 120 oclgrind --data-races --num-threads 1 --global-mem-size $((1 << 31)) "$harness" sample --cpu-time \
        --folder "$bench" --ids 32 --only "$1" --runtime Oclgrind --library liboclgrind-rt.so 2>/dev/null || echo nan
}

measure_checks() {
    local kernel normal bounds all
    for kernel in $("$harness" list "${options[@]}" --ids 32 | sed 's/-32\.clb .*//'); do
        normal=$(time_first_launch "$kernel" "$anycl" run --) &&
            bounds=$(time_first_launch "$kernel" "$anycl" check --only bounds --) &&
            all=$(time_first_launch "$kernel" "$anycl" check --skip leaks --) || return
        echo "$kernel $normal $bounds $all $(time_oclgrind "$kernel")"
    done
}

command -v oclgrind >/dev/null || echo "bench: Oclgrind is not installed (Debian's package is oclgrind); going on without it"
echo
echo "Each kernel's first launch under anycl check, in CPU milliseconds"
measure_checks | awk '
    BEGIN { printf "%-20s %9s %9s %9s %10s %14s %13s\n", "", "normal", "bounds", "all", "Oclgrind", "bounds/normal", "Oclgrind/all" }
    {
        known = $5 != "nan"
        printf "%-20s %9.3f %9.3f %9.3f %10s %14.1f %13s\n", $1, 1e3 * $2, 1e3 * $3, 1e3 * $4,
               known ? sprintf("%.0f", 1e3 * $5) : "-", $3 / $2, known ? sprintf("%.0f", $5 / $4) : "-"
        fflush()
        bounds += log($3 / $2); all += log($4 / $2)
        if (known) { gain += log($5 / $4); compared++ }
    }
    END {
        if (NR) printf "Geometric means of %d kernels: bounds alone take %.1f times a normal run, and all checks %.1f times\n", NR, exp(bounds / NR), exp(all / NR)
        if (compared) printf "On %d of them, all checks are %.0f times as fast as Oclgrind with races checked\n", compared, exp(gain / compared)
    }'
