# Each target has its own macro and its own built-in functions, and no other's.
# shellcheck shell=bash source=tests/compiler/gpu/common.sh
source "$(dirname "$0")/common.sh"

cat >asking.h <<'END'
#define HAS(name) __has_builtin(name)
#if __has_builtin(__nvvm_read_ptx_sreg_laneid) || HAS(__syncthreads) || HAS(NAMED_BY_OPTION)
kernel void has_nvidia(global uint *x) { *x = __nvvm_read_ptx_sreg_laneid(); }
#endif
END
cat >targets.cl <<'END'
#include "asking.h"
#if __has_builtin(__builtin_amdgcn_workitem_id_x)
kernel void has_amd(void) {}
#endif
#if __has_builtin(__builtin_expect)
kernel void has_common(void) {}
#endif
#if __ANYCL_CPU__
kernel void cpu(void) { printf("__nvvm_text"); }
#endif
#ifdef __ANYCL_PTX__
kernel void ptx(global uint *x) { __asm__("mov.u32 %0, %%smid;" : "=r"(*x)); }
#endif
#ifdef __ANYCL_SPIRV__
kernel void spirv(void) {}
#endif
#ifdef __ANYCL_AMDGPU__
kernel void amdgpu(void) {}
#endif
#ifdef __ANYCL_OPENCL_C__
kernel void opencl_c(void) {}
#endif
END
anycl build targets.cl -w -DNAMED_BY_OPTION=__nvvm_membar_gl -t aarch64,ptx,spirv,opencl-c,gfx1030 -o targets.clb
anycl inspect targets.clb --json | jq -r '.programs[0].images[] | [.target, .kernels[]] | join(" ")' >found
diff - found <<'END'
aarch64 has_common cpu
gfx1030 has_amd has_common amdgpu
opencl-c has_common opencl_c
ptx has_nvidia has_common ptx
spirv has_common spirv
END
has '%smid' targets.clb
has __nvvm_text targets.clb

echo 'kernel void k(global uint *x) { *x = __nvvm_read_ptx_sreg_laneid(); }' >direct.cl
! anycl build direct.cl -t host -o direct.clb 2>output || fail "a CPU has one of NVIDIA's built-ins"
has "undeclared identifier '__nvvm_read_ptx_sreg_laneid'" output
