# The benchmark's section on vector expressions, which bench/run reads in.
# shellcheck shell=bash disable=SC2154,SC2034 # the variables are bench/run's

# is_chosen WORD KIN... says whether --only has the word, or none of its kin.
is_chosen() {
    local word only=$only
    [[ ! ,$only, =~ ,(fftw|clfft), ]] || only+=,fft
    [[ ,$only, != *,$1,* ]] || return 0
    for word in "$@"; do
        [[ ,$only, != *,$word,* ]] || return 1
    done
}

has_family() {
    is_chosen "$1" expressions algorithms combining fft
}

# build_peer NAME DRIVER SIDE COMPILER OPTION... makes bin/bench-vec-NAME from a timing driver and a library's side of it.
build_peer() {
    local program=$build/bin/bench-vec-$1 driver=$bench/vec/$2 side=$bench/vec/peers/$3 compiler=$4
    shift 4
    [ -z "$builds" ] && [ -x "$program" ] && return
    [ "$program" -nt "$driver" ] && [ "$program" -nt "$side" ] && return
    "${CC:-cc}" -O2 -D_GNU_SOURCE -c "$driver" -o "$scratch/driver.o" &&
        "$compiler" -O1 -w -D_GNU_SOURCE "$side" "$scratch/driver.o" "$@" -lm -o "$program" && return
    echo "bench: ${side##*/} cannot be compiled; going on without it"
    return 1
}

build_boost() {
    build_peer "$@" "${CXX:-c++}" -DCL_TARGET_OPENCL_VERSION=120 -lOpenCL
}

# record_lines COLUMN COMMAND...
record_lines() {
    local column=$1 table item cost
    shift
    "$@" >"$scratch/lines.tsv" || [ "$column" != AnyCL ] || status=1
    while IFS=$'\t' read -r table item cost; do
        record "$table" "$item" "$column" "$cost"
    done <"$scratch/lines.tsv"
}

# record_on_device NAME ARGUMENT... runs bin/bench-vec-NAME on AnyCL.
record_on_device() {
    if [ "$device" = cpu ]; then
        record_lines AnyCL on_runtime AnyCL "$build/bin/bench-vec-$1" "${@:2}"
    else
        record_lines AnyCL env ANYCL_DEVICE=gpu "$build/bin/bench-vec-$1" "${@:2}"
    fi
}

# record_on_peers NAME ARGUMENT... runs bin/bench-vec-NAME on each peer, or on the GPU's driver.
record_on_peers() {
    local name
    if [ "$device" = gpu ]; then
        record_lines driver env ANYCL_DEVICE=gpu "$anycl" run -- "$build/bin/bench-vec-$1" "${@:2}"
        return
    fi
    for name in "${runtime_names[@]:1}"; do
        record_lines "$name" on_runtime "$name" "$build/bin/bench-vec-$1" "${@:2}"
    done
}

# print_tables HEADING TABLE...
print_tables() {
    local table
    for table in "${@:2}"; do
        print_table "$table" "${table^} $1, ms"
        awk -F '\t' -v table="$table" -f "$bench/vec/mean.awk" "$results"
    done
}

compare_expressions() {
    if [ "$device" = cpu ]; then
        on_runtime AnyCL "$build/bin/bench-vec-expressions"
    else
        ANYCL_DEVICE=gpu "$build/bin/bench-vec-expressions"
    fi
}

compare_algorithms() {
    local large_sorts=()
    [ "$device" = cpu ] || large_sorts=(with-large-sorts)
    for _ in 1 2; do
        record_on_device algorithms "${large_sorts[@]}"
        ! build_boost boost algorithms.c with_boost.cpp || record_on_peers boost "${large_sorts[@]}"
    done
    print_tables "against Boost.Compute" reductions scans sorts
    [ "$device" = gpu ] || "$build/bin/bench-vec-memory"
}

compare_combining() {
    record_on_device combining
    ! build_boost combining-boost combining.c combining_boost.cpp || record_on_peers combining-boost
    record_on_device combining
    print_tables "against Boost.Compute" axes keys selections
}

# clFFT compiles a kernel for each length, which takes the peers most of a minute, so it can be chosen by itself.
compare_fft() {
    local elements=262144
    [ "$device" = cpu ] || elements=16777216
    record_on_device fft $elements
    if [ "$device" = gpu ]; then
        ! build_peer cufft fft.c fft_cufft.cu nvcc -lcufft || record_lines cuFFT "$build/bin/bench-vec-cufft" $elements
    else
        if is_chosen fftw clfft && build_peer fftw fft.c fft_fftw.c "${CC:-cc}" -lfftw3{,f}{,_threads}; then
            record_lines FFTW "$build/bin/bench-vec-fftw" $elements
        fi
        if is_chosen clfft fftw && build_peer clfft fft.c fft_clfft.c "${CC:-cc}" -lclFFT -lOpenCL; then
            record_on_peers clfft $elements
        fi
        record_on_device fft $elements
    fi
    print_tables "in Fourier transforms" powers smooth primes
}

compare_on() {
    local device=$1 family
    [ "$device" = cpu ] || local results=$scratch/gpu.tsv
    for family in expressions algorithms combining fft; do
        ! has_family $family || "compare_$family" || status=1
    done
}

! is_chosen cpu gpu || compare_on cpu
if is_chosen gpu cpu && "$anycl" devices --json | grep -qiE '"type":\s*"gpu"'; then
    compare_on gpu
elif [[ ,$only, = *,gpu,* ]]; then
    echo "bench: no GPU was found" >&2
    status=1
fi
