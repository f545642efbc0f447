# The benchmark's section on other people's programs, which bench/run reads in.
# shellcheck shell=bash disable=SC2154,SC2034 # the variables are bench/run's

time_clblast() {
    local name item cost
    for _ in 1 2; do
        for name in "${runtime_names[@]}"; do
            on_runtime "$name" "$build/bin/bench-clblast" >"$scratch/output" || record program-clblast "all routines" "$name" ""
            while IFS=$'\t' read -r item cost; do record program-clblast "$item" "$name" "${cost#nan}"; done <"$scratch/output"
        done
    done
    print_table program-clblast "CLBlast, ms"
}

# clpeak checks no result. Its test of doubles is left out, because it also tests halves where a device has them, and
# takes Intel's runtime most of a minute. Each test runs twice, since the first run fills the caches.
time_clpeak() {
    local name test item cost
    for test in {global-bandwidth,compute-sp,compute-integer}{,}; do
        for name in "${runtime_names[@]}"; do
            on_runtime "$name" clpeak "--$test" 2>&1 |
                awk -v test="$test" '$1 ~ /^(float|int)[0-9]*$/ && $3 > 0 { print test " " $1 "\t" 1000 / $3 }' >"$scratch/output"
            [ "$(wc -l <"$scratch/output")" = 5 ] || record program-clpeak "$test" "$name" ""
            while IFS=$'\t' read -r item cost; do record program-clpeak "$item" "$name" "$cost"; done <"$scratch/output"
        done
    done
    print_table program-clpeak "clpeak, ms for 10^9 bytes or operations"
}

# run_filter RUNTIME FILTER SIZE FRAMES FILE
run_filter() {
    on_runtime "$1" ffmpeg -nostdin -v error -init_hw_device opencl=device -filter_hw_device device \
        -f lavfi -i "testsrc2=size=$3" -vf "format=yuv420p,hwupload,$2,hwdownload,format=yuv420p" -frames:v "$4" \
        -f rawvideo -y "$5"
}

# Runtimes may round a pixel either way.
pictures_agree() {
    [ -s "$1" ] && [ "$(wc -c <"$1")" = "$(wc -c <"$2")" ] && { cmp -l "$1" "$2" || true; } | awk '
        function value(octal) { return int(octal / 100) * 64 + int(octal / 10) % 10 * 8 + octal % 10 }
        (value($2) - value($3)) ^ 2 > 1 { exit 1 }'
}

# time_filter FILTER SIZE FRAMES. One frame fills the caches, and AnyCL's must agree with a peer's.
time_filter() {
    local item="${1%%=*}, $3 frames of $2" name start is_right=yes
    for name in "${runtime_names[@]}"; do
        run_filter "$name" "$1" "$2" 1 "$scratch/$name.yuv" || : >"$scratch/$name.yuv"
    done
    for name in "${runtime_names[@]:1}"; do
        pictures_agree "$scratch/AnyCL.yuv" "$scratch/$name.yuv" && is_right=yes && break
        is_right=''
    done
    [ -n "$is_right" ] || record program-ffmpeg "$item" AnyCL ""
    for _ in 1 2 3; do
        for name in "${runtime_names[@]}"; do
            start=$(date +%s%6N)
            run_filter "$name" "$@" /dev/null || start=''
            record program-ffmpeg "$item" "$name" "${start:+$(($(date +%s%6N) - start))e-3}"
        done
    done
}

time_ffmpeg() {
    time_filter unsharp_opencl 1280x720 10
    time_filter avgblur_opencl=sizeX=3 1280x720 10
    time_filter sobel_opencl 1280x720 10
    time_filter transpose_opencl 1280x720 30
    time_filter nlmeans_opencl=r=5:p=3 640x360 4
    print_table program-ffmpeg "ffmpeg's whole process, ms"
}

# time_program NAME COMMAND-THAT-IT-NEEDS
time_program() {
    [[ -z $is_quick && ,${only:-$1}, = *,$1,* ]] || return 0
    if command -v "$2" >/dev/null; then "time_$1"; else echo "bench: $1 is not installed; going on without it"; fi
}

python=$peers/python/bin/python

install_python_packages() {
    local wanted=$bench/programs/requirements.txt
    ! cmp -s "$wanted" "$peers/python/requirements.txt" || return 0
    echo "bench: installing the Python programs in $peers/python"
    python3 -m venv "$peers/python" && "$python" -m pip install --quiet --only-binary :all: -r "$wanted" &&
        cp "$wanted" "$peers/python"
}

# hashcat's package is only unpacked, because installing it would bring an OpenCL driver.
unpack_hashcat() (
    [ ! -d "$peers/hashcat" ] || return 0
    mkdir "$scratch/hashcat" && cd "$scratch/hashcat" && apt-get -qq download hashcat hashcat-data || return
    for package in *.deb; do dpkg-deb --extract "$package" unpacked || return; done
    mv unpacked "$peers/hashcat"
)

# measure PROGRAM ITEMS RUNTIME CACHE OUTPUT. Every cache, the runtime's and the program's, is in the folder CACHE.
# The driver goes on after an item that crashed it, for as long as it gets further.
measure() {
    local before limits=()
    # One CPU keeps Intel's runtime to one thread. PoCL's times vary less when its threads stay where they are.
    [[ -z $is_quick || $3 != Intel ]] || limits=(taskset -c "$(last_cpu)")
    [[ -n $is_quick || $3 != PoCL ]] || limits=(POCL_AFFINITY=1)
    mkdir -p "$4" "$5"
    while before=$(ls "$5"); do
        on_runtime "$3" env "PYTHONPATH=$bench" "XDG_CACHE_HOME=$4" "ANYCL_CACHE_DIR=$4/anycl" "POCL_CACHE_DIR=$4/pocl" \
            PYTHONWARNINGS=ignore PYOPENCL_NO_CACHE=1 OPENCV_OPENCL_DEVICE=:CPU: OPENBLAS_NUM_THREADS=1 LC_ALL=C.UTF-8 \
            "HASHCAT_PREFIX=$peers/hashcat/usr" "${limits[@]}" "$python" -m programs.measure "$1" --items "$2" \
            --folder "$4" --output "$5" ${is_quick:+--cpu-time} && return
        [ "$(ls "$5")" != "$before" ] || return
    done
}

# measure_all PROGRAM ITEMS. The runtimes take turns, first with empty caches and then with full ones.
measure_all() {
    local pass name
    for pass in cold warm; do
        for name in "${runtime_names[@]}"; do
            measure "$1" "$2" "$name" "$scratch/$1-caches/$name" "$scratch/$1/$name/$pass" || [ "$name" != AnyCL ] || return
        done
    done
}

# measure_once PROGRAM ITEMS RUNTIME CACHE. The whole programs need a second pass to tell building from running.
measure_once() {
    if [ ! -d "$4" ]; then
        measure "$@" "$scratch/$1/$3/cold" || return
        [[ $1 = hashcat || $1 = darktable ]] || return 0
    fi
    measure "$@" "$scratch/$1/$3/warm"
}

# measure_quickly PROGRAM ITEMS. The peers are timed once, and their times and results are kept beside them. AnyCL's
# caches last until it is built again.
measure_quickly() {
    local name saved=$peers/one-thread$suffix/$1 caches=$build/bench/caches$suffix stamp
    mkdir -p "$saved" "$scratch/$1"
    for name in "${runtime_names[@]:1}"; do
        if [ ! -d "$saved/$name" ]; then
            measure_once "$1" "" "$name" "$scratch/$1-caches/$name" || continue
            mv -T "$scratch/$1/$name" "$saved/$name"
        fi
        ln -s "$saved/$name" "$scratch/$1/$name"
    done
    stamp=$({ stat -L -c %y "$build"/bin/anycl* "$build"/lib/*.so && env | grep '^ANYCL_' | sort; } | cksum)
    [ -d "$caches/${stamp% *}" ] || rm -rf "$caches"
    measure_once "$1" "$2" AnyCL "$caches/${stamp% *}/$1"
}

# time_driven PROGRAM HEADING times a program that has a driver in this folder. --only may name PROGRAM.ITEM.
time_driven() {
    local items method=measure_all
    items=$(tr , '\n' <<<"$only" | sed -n "s/^$1\.//p" | paste -s -d ,)
    [[ -n $items || ,${only:-$1}, = *,$1,* ]] || return 0
    if ! install_python_packages || { [ "$1" = hashcat ] && ! unpack_hashcat; } ||
        { [ "$1" = darktable ] && ! command -v darktable-cli >/dev/null; }; then
        echo "bench: $1 could not be installed; going on without it"
        return
    fi
    [ -z "$is_quick" ] || method=measure_quickly
    if ! $method "$1" "$items" ||
        ! PYTHONPATH=$bench "$python" -m programs.compare "$1" "${runtime_names[@]/#/$scratch/$1/}" >"$scratch/output"; then
        record "program-$1" "all items" AnyCL ""
    else
        cat "$scratch/output" >>"$results"
        ! grep -q "^program-.*"$'\tAnyCL\tnan$' "$scratch/output" || status=1
    fi
    print_table "program-$1" "$2"
    rm -rf "${scratch:?}/$1" "$scratch/$1-caches"
}

if [ -n "$is_quick" ]; then
    set_for AnyCL ANYCL_THREADS=1
    set_for PoCL POCL_CPU_MAX_CU_COUNT=1
fi
time_driven hashcat "hashcat, ms for a million hashes"
time_driven pyfai "pyFAI and silx, ms"
time_driven openmm "OpenMM, ms for five steps"
time_driven opencv "OpenCV, ms"
time_driven darktable "darktable, ms"
time_driven pyopencl "PyOpenCL's algorithms, ms"
time_program clblast "$build/bin/bench-clblast"
time_program clpeak clpeak
time_program ffmpeg ffmpeg
"$harness" programs --load "$results"
