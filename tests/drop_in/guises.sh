#!/usr/bin/env bash
# `anycl run --as` and `anycl record --as`.
# shellcheck source=tests/cli/checks.sh
. "$ANYCL_SOURCE_DIR/tests/cli/checks.sh"

# kernel FILE VALUE [LINE...]
kernel() {
    printf '%b\n' "${@:3}" "kernel void answer(global int *result) { *result = $2; }" >"$1"
}

# as DEVICE FILE...
as() {
    anycl run --as "$1" -- drop_in_linked - "" "${@:2}"
}

# answers DEVICE FILTER VALUE: the device's own description, as its driver gives it.
answers() {
    local value
    value=$(anycl run --as "$1" anycl devices --json | jq -c ".devices[] | $2")
    [ "$value" = "$3" ] || stop "as $1, $2 is $value, not $3"
}

answers nvidia '[.type, .answers["CL_DEVICE_WARP_SIZE_NV", "CL_DEVICE_MAX_WORK_ITEM_SIZES"]]' '["GPU",32,[1024,1024,64]]'
answers amd '[.name, .answers["CL_DEVICE_WARP_SIZE_NV", "CL_DEVICE_WAVEFRONT_WIDTH_AMD"]]' '["gfx1100",null,32]'
answers intel '.answers["CL_DEVICE_ILS_WITH_VERSION"]' '[4202496]'
answers APPLE '[.answers["CL_DEVICE_DOUBLE_FP_CONFIG", "CL_DEVICE_LOCAL_MEM_SIZE"]]' '[0,32768]'
answers cpu '.type' '"CPU"'

# Kernels see the device's macros, and have its sub-groups and its limits.
kernel vendor.cl 'VENDOR + DOUBLES + HALVES + __OPENCL_VERSION__ * 1000' \
    '#ifdef __NV_CL_C_VERSION\n#define VENDOR 100\n#elif defined __AMDGCN__\n#define VENDOR 200' \
    '#elif defined __APPLE__\n#define VENDOR 300\n#else\n#define VENDOR 0\n#endif' \
    '#ifdef cl_khr_fp64\n#define DOUBLES 10\n#else\n#define DOUBLES 0\n#endif' \
    '#ifdef cl_khr_fp16\n#define HALVES 1\n#else\n#define HALVES 0\n#endif'
kernel warp.cl 'get_max_sub_group_size()'
[ "$(as nvidia vendor.cl warp.cl)" = "NVIDIA CUDA 300110 32" ]
[ "$(as amd vendor.cl warp.cl)" = "AMD Accelerated Parallel Processing 200211 32" ]
[ "$(as intel vendor.cl warp.cl)" = "Intel(R) OpenCL Graphics 300001 16" ]
[ "$(as apple vendor.cl)" = "Apple 120300" ]
[ "$(as cpu vendor.cl warp.cl)" = "AnyCL 310011 16" ]
echo 'kernel void answer(global int *x) { volatile local int room[10000]; room[*x & 1] = 7; *x = room[*x & 1]; }' >room.cl
[ "$(as nvidia room.cl)" = "NVIDIA CUDA 7" ]
[ "$(as apple room.cl)" != "Apple 7" ]
kernel double.cl '(double)*result'
refuses 1 "cl_khr_fp64" as apple double.cl

# A branch that only the vendor's compiler takes is left out of the run, and kept in the recording.
kernel assembly.cl 'seven()' 'int seven(void) { int x = 7;\n#ifdef __NV_CL_C_VERSION' \
    'asm("mov.u32 %0, 12345;" : "=r"(x));\n#endif\nreturn x; }'
refuses 0 "NVIDIA CUDA 7" anycl record --as nvidia -o assembly.clb drop_in_linked - "" assembly.cl
shows assembly.clb '[.. | .kind? // empty] | [contains(["ptx"]), contains(["cpu"])]' '[true,false]'
anycl inspect assembly.clb --extract ptx -o assembly.ptx
grep -q 12345 assembly.ptx
kernel always.cl '0; asm("exit;")'
refuses 1 "did not build under --as" anycl record --as nvidia -o none.clb drop_in_linked - "" always.cl

# Each run's programs get its device's targets. Where two devices see one source differently, each has its image.
kernel 1.cl 1
kernel 2.cl 2
# shellcheck disable=SC2016
choose='drop_in_linked - "" $(anycl devices | grep -q GPU && echo 1.cl || echo 2.cl)'
refuses 0 "holds 2 programs" anycl record --as nvidia,cpu --private -o both.clb sh -c "$choose"
shows both.clb '[.programs[] | [.images[].kind] | unique] | sort' '[["cpu"],["opencl-c","ptx"]]'
[ "$(ANYCL_BUNDLES=both.clb anycl run sh -c "$choose")" = "AnyCL 2" ]
refuses 0 "holds 1 program" anycl record --as apple --as nvidia -t x86-64-v1,ptx -o sides.clb drop_in_linked - "" vendor.cl
shows sides.clb '[.programs[].images[] | [.target, .macros.__NV_CL_C_VERSION[0]]] | sort' \
    '[["ptx",0],["ptx",1],["x86-64-v1",0]]'
[ "$(ANYCL_BUNDLES=sides.clb ANYCL_COMPILER=none as cpu vendor.cl)" = "AnyCL 310011" ]
[ "$(ANYCL_BUNDLES=sides.clb as nvidia vendor.cl)" = "NVIDIA CUDA 300110" ]
anycl record --as nvidia -o linked.clb drop_in_linked - "" 1.cl linked
shows linked.clb '[.programs[].images[] | select(.target == "ptx")] | length' 2
anycl record --as amd --native-only -o native.clb drop_in_linked - "" 1.cl
shows native.clb '[.programs[].images[].kind] | unique' '["amdgpu"]'
refuses 1 "cannot record as apple" anycl record --as apple --native-only -o native.clb touch ran
refuses 3 "as intel, the program ended with status 3" anycl record --as intel,nvidia -o failed.clb \
    sh -c 'drop_in_linked - "" 1.cl | grep -q NVIDIA || exit 3'
shows failed.clb '[.. | .target? // empty] | contains(["ptx", "spirv"])' true
# shellcheck disable=SC2016
refuses 143 "nothing was recorded" anycl record --as cpu,amd -o none.clb sh -c 'echo >>runs; kill $PPID; exec sleep 60'
[ "$(wc -l <runs)" = 1 ]
# A signal that the caller ignores, as nohup does, ends none of the runs.
# shellcheck disable=SC2016
refuses 1 "nothing was recorded" nohup anycl record --as cpu,amd -o none.clb sh -c 'kill -HUP $PPID $$; echo >>runs'
[ "$(wc -l <runs)" = 3 ]

# A customer's file gives back the answers that it was made of, however it was saved.
anycl run --as amd anycl devices --json |
    jq '.devices[0] |= (del(.isa) | .target = "gfx1030" | .answers.CL_DEVICE_MAX_COMPUTE_UNITS = 36)' >customer.json
sed 's/$/\r/' customer.json | iconv -t UTF-16 >windows.json
answers windows.json .answers "$(jq -c '.devices[0].answers' customer.json)"
refuses 0 "Processing 200211" anycl record --as customer.json:0 -o customer.clb drop_in_linked - "" vendor.cl
shows customer.clb '.programs[0].images[0].target' '"gfx1030"'
ANYCL_THREADS=5 anycl devices --json >cpu.json
answers cpu.json '[.type, .answers.CL_DEVICE_MAX_COMPUTE_UNITS]' '["CPU",5]'
echo '{"devices": [{"name": "T4", "type": "GPU", "platform": "NVIDIA CUDA", "default": true}]}' >first.json
answers first.json '[.name, .answers.CL_DEVICE_WARP_SIZE_NV]' '["T4",32]'

sed 's/NVIDIA CUDA/Other/' first.json >other.json
head -c 500 customer.json >cut.json
jq '.devices[0].answers.CL_DEVICE_LOCAL_MEM_SIZE = "large"' customer.json >wrong.json
refuses 2 "says too little" as other.json
refuses 2 "is not the whole output" as cut.json
refuses 2 "wrong kind of value for CL_DEVICE_LOCAL_MEM_SIZE" as wrong.json
refuses 2 "no device with the index 4" as customer.json:4
refuses 2 "no device or file 'voodoo'" anycl record --as nvidia,voodoo -o none.clb touch ran
[ ! -e ran ]
