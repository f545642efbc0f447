/* Comes first in a program that needs doubles. */

#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define ANYCL_DOUBLES
