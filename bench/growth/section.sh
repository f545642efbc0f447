# Read in by bench/run: the CPU time and peak memory of a build, for a large source and for one ten times that size.
# shellcheck shell=bash disable=SC2154

# Each of these prints a source of the size $1.
growing_kernels() {
    local i
    for ((i = 0; i < $1; i++)); do
        echo "kernel void k$i(global float *x, int n) { int i = get_global_id(0); if (i < n) x[i] = x[i] * $i + x[i + n]; }"
    done
}

# repeat_in_kernel COUNT STATEMENT, in which @ stands for a number.
repeat_in_kernel() {
    local i
    echo "kernel void k(global uint *x, local uint *y) { uint i = get_local_id(0), a = x[i], b = i;"
    for ((i = 1; i <= $1; i++)); do
        echo "${2//@/$i}"
    done
    echo "x[i] = a + b; }"
}

growing_statements() { repeat_in_kernel "$1" 'a = rotate(a, 5u) + (b ^ @); b += a;'; }
growing_accesses() { repeat_in_kernel "$1" 'a += x[i + 64 * @]; x[i + 64 * @] = a;'; }
growing_branches() { repeat_in_kernel "$1" 'if (a & 1) { x[i] = a; a = a * 3 + @; } else a /= 2;'; }
growing_loops() { repeat_in_kernel "$1" 'for (uint j = 0; j < (b & 7); j++) a = a * @ + j; b += a;'; }
growing_barriers() { repeat_in_kernel "$1" 'y[i] = a; barrier(CLK_LOCAL_MEM_FENCE); a += y[i ^ @ % 64]; barrier(CLK_LOCAL_MEM_FENCE);'; }
growing_conditional() { repeat_in_kernel "$1" 'if (get_group_id(0) & @) { y[i] = a; barrier(CLK_LOCAL_MEM_FENCE); a += y[i ^ @ % 64]; barrier(CLK_LOCAL_MEM_FENCE); }'; }

growing_calls() {
    echo "uint f(uint a, uint b) { for (uint j = 0; j < (b & 7); j++) { a = rotate(a, 5u) + (b ^ j); b += a / 3; } return a > b ? a - b : a * b; }"
    repeat_in_kernel "$1" 'a = f(a, b + @); b ^= a;'
}

growing_constants() {
    echo "constant uint table[] = { $(seq -s , "$1") };"
    echo "kernel void k(global uint *x) { x[get_global_id(0)] = table[x[get_global_id(0)]]; }"
}

growing_headers() {
    local i
    for ((i = 0; i < $1; i++)); do
        echo "int f$i(int x) { return x + $i; }" >"$scratch/$i.h"
        echo "#include \"$i.h\""
    done
    echo "kernel void k(global int *x) { *x = f0(*x); }"
}

# Prints seconds and KiB.
measure_build() {
    "growing_$1" "$2" >"$scratch/growth.cl"
    command time -f '%U %S %M' -o "$scratch/cost" "$anycl" build "$scratch/growth.cl" -t host -o "$scratch/growth.clb" &&
        awk '{ print $1 + $2, $3 }' "$scratch/cost"
}

run_growth() {
    local shape name size small large
    printf '\n%-12s %8s %8s %6s   %-22s\n' source size seconds MiB 'ten times: seconds, MiB'
    for shape in kernels:20 statements:500 accesses:100 branches:50 loops:20 barriers:10 conditional:6 calls:50 constants:50000 headers:100; do
        name=${shape%:*} size=${shape#*:}
        [[ -z $only || ,$only, = *,$name,* ]] || continue
        small=$(measure_build "$name" "$size") && large=$(measure_build "$name" $((10 * size))) || return
        echo "$name $size $small $large" | awk '{ printf "%-12s %8d %8.2f %6d %20.2f %5d\n", $1, $2, $3, $4 / 1024, $5, $6 / 1024 }'
    done
}

run_growth
