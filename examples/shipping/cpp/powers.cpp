// Prints the cubes of 1 to 5.
#define CL_HPP_TARGET_OPENCL_VERSION 300
#define CL_HPP_MINIMUM_OPENCL_VERSION 110 // the bindings of February 2023 do not compile with 120
#define CL_HPP_ENABLE_EXCEPTIONS
#include <CL/opencl.hpp>
#include <anycl/anycl.h>

#include <iostream>
#include <stdexcept>
#include <vector>

static cl::Device choose_device(int argc, char **argv)
{
    char message[2048];
    cl_device_id device = nullptr;
    if (anycl_choose_device(argc, argv, nullptr, nullptr, &device, message, sizeof message) != CL_SUCCESS)
        throw std::runtime_error(message);
    return cl::Device(device);
}

static cl::Program build_program(const cl::Context &context, const char *name)
{
    cl_int error = CL_SUCCESS;
    cl::Program program(anycl_create_program(context(), name, &error));
    if (error != CL_SUCCESS)
        throw cl::Error(error, "anycl_create_program");
    program.build();
    return program;
}

int main(int argc, char **argv)
{
    try {
        cl::Context context(choose_device(argc, argv));
        cl::CommandQueue queue(context);
        cl::KernelFunctor<cl::Buffer> cube(build_program(context, "powers"), "cube");

        std::vector<cl_int> values = {1, 2, 3, 4, 5};
        cl::Buffer buffer(queue, values.begin(), values.end(), false);
        cube(cl::EnqueueArgs(queue, cl::NDRange(values.size())), buffer);
        cl::copy(queue, buffer, values.begin(), values.end());

        std::cout << "cubes:";
        for (cl_int value : values)
            std::cout << ' ' << value;
        std::cout << '\n';
    } catch (const std::exception &error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
}
