if(NOT ANYCL_BUILD_COMPILER)
    return()
endif()
find_package(MPI QUIET COMPONENTS C)
if(NOT MPI_FOUND)
    return()
endif()

add_executable(mpi-primes primes.c)
anycl_add_kernels(mpi-primes primes.cl)
target_link_libraries(mpi-primes PRIVATE AnyCL::static MPI::MPI_C)

add_executable(mpi-poisson poisson.c)
target_link_libraries(mpi-poisson PRIVATE AnyCL::vec MPI::MPI_C)
