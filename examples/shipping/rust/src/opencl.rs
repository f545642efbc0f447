//! The few functions that this program calls. A crate of bindings could declare the standard ones.
use std::ffi::{c_char, c_void};

pub type Handle = *mut c_void;
type Unused = *const c_void;

pub const MEM_COPY_HOST_PTR: u64 = 1 << 5;

#[rustfmt::skip]
extern "C" {
    pub fn anycl_register_bundle(data: *const u8, size: usize) -> i32;
    pub fn anycl_choose_device(argc: i32, argv: Unused, filter: Unused, platform: *mut Handle, device: *mut Handle,
                               message: *mut c_char, message_size: usize) -> i32;
    pub fn anycl_create_program(context: Handle, name: *const c_char, error: *mut i32) -> Handle;

    pub fn clCreateContext(properties: Unused, count: u32, devices: *const Handle, notify: Unused, data: Unused,
                           error: *mut i32) -> Handle;
    pub fn clCreateCommandQueue(context: Handle, device: Handle, properties: u64, error: *mut i32) -> Handle;
    pub fn clBuildProgram(program: Handle, count: u32, devices: Unused, options: *const c_char, notify: Unused,
                          data: Unused) -> i32;
    pub fn clCreateKernel(program: Handle, name: *const c_char, error: *mut i32) -> Handle;
    pub fn clCreateBuffer(context: Handle, flags: u64, size: usize, data: *mut f32, error: *mut i32) -> Handle;
    pub fn clSetKernelArg(kernel: Handle, index: u32, size: usize, value: *const Handle) -> i32;
    pub fn clEnqueueNDRangeKernel(queue: Handle, kernel: Handle, dimensions: u32, offset: Unused, global: *const usize,
                                  local: Unused, wait_count: u32, waits: Unused, event: Unused) -> i32;
    pub fn clEnqueueReadBuffer(queue: Handle, buffer: Handle, blocking: u32, offset: usize, size: usize, data: *mut f32,
                               wait_count: u32, waits: Unused, event: Unused) -> i32;
}
