#!/usr/bin/env bash
# anycl_choose_device: who decides, and what a missing device gives.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/scene.sh"

install_machine() {
    install_driver amd AMD "gpu|Advanced Micro Devices, Inc.|Radeon|"
    install_driver intel Intel "cpu|Intel|Mockingbird|" "integrated|Intel(R) Corporation|Iris|"
    install_driver nvidia CUDA "$NVIDIA|First|cl_khr_fp64_more" "$NVIDIA|Second 4090|cl_khr_icd cl_khr_fp64"
}

# assign TYPE INDEX CPUS
assign() {
    printf '<app_init_data><gpu_type>%s</gpu_type><gpu_opencl_dev_index>%s</gpu_opencl_dev_index>
            <ncpus>%s</ncpus></app_init_data>' "$@" >init_data.xml
}

scene "the best device that passes the filter"
expect built-in choose
NEEDS_GPU=1 expect "no device is what the program needs; type GPU. The devices are:*error -1;status 1" choose
install_machine
expect First choose
NEEDS_EXTENSIONS="cl_khr_fp64 cl_khr_icd" expect "Second 4090" choose
NEEDS_NAME=mockingbird expect Mockingbird choose

scene "an argument outranks the variable"
install_machine
ANYCL_DEVICE=radeon expect Radeon choose
ANYCL_DEVICE=radeon expect "Second 4090" choose --device 4090
expect Iris choose --other --device=iris
expect First choose -- --device iris
expect 3 threads --device cpu --nthreads 3
expect "--nthreads takes *'0';error -30;status 1" choose --nthreads 0
expect "--device takes *;error -30;status 1" choose --device

scene "a named device that is missing is an error that lists the others"
install_machine
install_driver crash crash
expect "no device matches --device 9. *0: Radeon*2: Second 4090*skipped *crash.so: it crashed*status 1" choose --device 9
ANYCL_DEVICE=voodoo expect "no device matches ANYCL_DEVICE=voodoo*status 1" choose
NEEDS_GPU=1 expect "--device mockingbird is Mockingbird, which is not what the program needs*status 1" choose --device mockingbird

scene "BOINC outranks all, and counts a platform's GPUs whatever the filter says"
install_machine
assign NVIDIA 1 0.3
ANYCL_DEVICE=cpu NEEDS_EXTENSIONS=cl_khr_fp64 expect "Second 4090" choose --device 0
assign ATI 0 0.3
expect Radeon choose
assign intel_gpu 0 0.3
expect Iris choose
iconv -t UTF-16 init_data.xml >wide.xml && mv wide.xml init_data.xml
expect Iris choose
assign NVIDIA -1 0.3
expect "Second 4090" choose --device 1
assign NVIDIA 2 0.3
expect "no device matches BOINC's NVIDIA GPU 2*status 1" choose
echo '<app_init_data><gpu_type>' >init_data.xml
expect "*init_data.xml is damaged*error -30;status 1" choose

scene "BOINC's job for the CPU loads no driver"
install_machine
assign "" -1 5.000000
expect 5 threads
expect_loads nvidia 0

scene "ranks spread over the discrete GPUs that can run the program"
install_machine
install_driver small Small "integrated|NVIDIA|Tegra|"
OMPI_COMM_WORLD_LOCAL_RANK=0 expect First choose
MPI_LOCALRANKID=1 expect "Second 4090" choose
SLURM_LOCALID=2 expect First choose
SLURM_LOCALID=1 ANYCL_DEVICE=first expect First choose

scene "a discrete GPU wins wherever its platform lists it"
install_driver both Both "integrated|NVIDIA|Small|" "$NVIDIA|Large|"
expect Large choose
OMPI_COMM_WORLD_LOCAL_RANK=0 expect Large choose
OMPI_COMM_WORLD_LOCAL_RANK=1 expect Large choose
assign NVIDIA 0 0.3
expect Small choose

scene "an integrated Radeon is known by its name, since older releases of ROCm do not say"
install_driver amd AMD "gpu|Advanced Micro Devices, Inc.|gfx1036|" "gpu|Advanced Micro Devices, Inc.|gfx1100|"
ANYCL_DEVICE=gpu expect gfx1100 choose

scene "ranks share the CPUs"
export MPI_LOCALRANKID=1 MPI_LOCALNRANKS=10000
expect 1 threads
ANYCL_THREADS=3 expect 3 threads
