/* What the CPU device supports. The runtime advertises these lists and the compiler defines their macros. */
#ifndef ANYCL_BUNDLE_CPU_FEATURES_H
#define ANYCL_BUNDLE_CPU_FEATURES_H

/* X(name, major, minor, patch). Each is also a macro in kernels. */
#define CPU_LANGUAGE_EXTENSIONS(X)                     \
    X(cl_khr_byte_addressable_store, 1, 0, 0)          \
    X(cl_khr_global_int32_base_atomics, 1, 0, 0)       \
    X(cl_khr_global_int32_extended_atomics, 1, 0, 0)   \
    X(cl_khr_local_int32_base_atomics, 1, 0, 0)        \
    X(cl_khr_local_int32_extended_atomics, 1, 0, 0)    \
    X(cl_khr_int64_base_atomics, 1, 0, 0)              \
    X(cl_khr_int64_extended_atomics, 1, 0, 0)          \
    X(cl_khr_fp16, 1, 0, 0)                            \
    X(cl_khr_extended_bit_ops, 1, 0, 0)                \
    X(cl_khr_integer_dot_product, 2, 0, 0)             \
    X(cl_ext_float_atomics, 1, 0, 0)                   \
    X(cl_khr_fp64, 1, 0, 0)                            \
    X(cl_khr_3d_image_writes, 1, 0, 0)                 \
    X(cl_khr_depth_images, 1, 0, 0)                    \
    X(cl_khr_image2d_from_buffer, 1, 0, 0)             \
    X(cl_khr_subgroups, 1, 0, 0)                       \
    X(cl_khr_subgroup_extended_types, 1, 0, 0)         \
    X(cl_khr_subgroup_non_uniform_vote, 1, 0, 0)       \
    X(cl_khr_subgroup_ballot, 1, 0, 0)                 \
    X(cl_khr_subgroup_non_uniform_arithmetic, 1, 0, 0) \
    X(cl_khr_subgroup_shuffle, 1, 0, 0)                \
    X(cl_khr_subgroup_shuffle_relative, 1, 0, 0)       \
    X(cl_khr_subgroup_clustered_reduce, 1, 0, 0)       \
    X(cl_khr_subgroup_rotate, 1, 0, 0)                 \
    X(cl_intel_subgroups, 1, 0, 0)                     \
    X(cl_intel_required_subgroup_size, 1, 0, 0)        \
    X(cl_ext_cxx_for_opencl, 1, 0, 0)

/* X(name, major, minor, patch). Kernels cannot see these. */
// clang-format off
#define CPU_API_EXTENSIONS(X)                    \
    X(cl_khr_icd, 1, 0, 0)                       \
    X(cl_khr_device_uuid, 1, 0, 0)               \
    X(cl_khr_suggested_local_work_size, 1, 0, 0) \
    X(cl_intel_unified_shared_memory, 1, 1, 0)
// clang-format on

/* X(name): the parts of cl_khr_integer_dot_product and cl_ext_float_atomics. */
#define CPU_ARITHMETIC_FEATURES(X)                        \
    X(__opencl_c_integer_dot_product_input_4x8bit)        \
    X(__opencl_c_integer_dot_product_input_4x8bit_packed) \
    X(__opencl_c_ext_fp16_global_atomic_load_store)       \
    X(__opencl_c_ext_fp16_local_atomic_load_store)        \
    X(__opencl_c_ext_fp16_global_atomic_add)              \
    X(__opencl_c_ext_fp16_global_atomic_min_max)          \
    X(__opencl_c_ext_fp16_local_atomic_add)               \
    X(__opencl_c_ext_fp16_local_atomic_min_max)           \
    X(__opencl_c_ext_fp32_global_atomic_add)              \
    X(__opencl_c_ext_fp32_global_atomic_min_max)          \
    X(__opencl_c_ext_fp32_local_atomic_add)               \
    X(__opencl_c_ext_fp32_local_atomic_min_max)           \
    X(__opencl_c_ext_fp64_global_atomic_add)              \
    X(__opencl_c_ext_fp64_global_atomic_min_max)          \
    X(__opencl_c_ext_fp64_local_atomic_add)               \
    X(__opencl_c_ext_fp64_local_atomic_min_max)

/* X(name): the optional features of OpenCL C 3.0. */
#define CPU_LANGUAGE_FEATURES(X)                 \
    X(__opencl_c_int64)                          \
    X(__opencl_c_fp64)                           \
    CPU_ARITHMETIC_FEATURES(X)                   \
    X(__opencl_c_images)                         \
    X(__opencl_c_read_write_images)              \
    X(__opencl_c_3d_image_writes)                \
    X(__opencl_c_generic_address_space)          \
    X(__opencl_c_program_scope_global_variables) \
    X(__opencl_c_atomic_order_acq_rel)           \
    X(__opencl_c_atomic_order_seq_cst)           \
    X(__opencl_c_atomic_scope_device)            \
    X(__opencl_c_atomic_scope_all_devices)       \
    X(__opencl_c_subgroups)                      \
    X(__opencl_c_work_group_collective_functions)

/* X(major, minor). -cl-std=CL2.0 builds too, but is not listed because it promises pipes and device-side enqueue. */
#define CPU_LANGUAGE_VERSIONS(X) X(1, 0) X(1, 1) X(1, 2) X(3, 0) X(3, 1)

/* Of -cl-std=CLC++, under which __OPENCL_CPP_VERSION__ is 100. */
enum { CPU_CXX_VERSION_MAJOR = 1, CPU_CXX_VERSION_MINOR = 0 };

#endif
