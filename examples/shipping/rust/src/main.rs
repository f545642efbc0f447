//! Prints half of each of 1 to 4.
mod opencl;

use opencl::*;
use std::ptr::{null, null_mut};

static BUNDLE: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/kernels.clb"));

#[track_caller]
fn check(status: i32) {
    assert_eq!(status, 0, "OpenCL failed; ANYCL_LOG=1 says why");
}

fn main() {
    let mut values = [1.0f32, 2.0, 3.0, 4.0];
    let (count, size) = (values.len(), size_of_val(&values));
    let mut device = null_mut();

    // SAFETY: each pointer outlives its call, and a call that gets the null handle of a failed one returns an error.
    #[rustfmt::skip]
    unsafe {
        check(anycl_register_bundle(BUNDLE.as_ptr(), BUNDLE.len()));
        check(anycl_choose_device(0, null(), null(), null_mut(), &mut device, null_mut(), 0));
        let context = clCreateContext(null(), 1, &device, null(), null(), null_mut());
        let queue = clCreateCommandQueue(context, device, 0, null_mut());
        let program = anycl_create_program(context, c"halve".as_ptr(), null_mut());
        check(clBuildProgram(program, 0, null(), null(), null(), null()));

        let kernel = clCreateKernel(program, c"halve".as_ptr(), null_mut());
        let buffer = clCreateBuffer(context, MEM_COPY_HOST_PTR, size, values.as_mut_ptr(), null_mut());
        check(clSetKernelArg(kernel, 0, size_of::<Handle>(), &buffer));
        check(clEnqueueNDRangeKernel(queue, kernel, 1, null(), &count, null(), 0, null(), null()));
        check(clEnqueueReadBuffer(queue, buffer, 1, 0, size, values.as_mut_ptr(), 0, null(), null()));
    };
    println!("{values:?}");
}
