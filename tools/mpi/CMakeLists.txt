# MPI is used through its C interface, so that any MPI library serves.
set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI QUIET COMPONENTS CXX)
if(NOT MPI_CXX_FOUND)
  message(STATUS "MPI was not found, so strandline-mpi is not built")
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(strandline-mpi ${sources})
target_link_libraries(strandline-mpi PRIVATE strandline_tools MPI::MPI_CXX)
set_target_properties(strandline-mpi PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
strandline_compile_options(strandline-mpi)
