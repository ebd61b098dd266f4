if(STRANDLINE_CUDA)
  include(${PROJECT_SOURCE_DIR}/cmake/check_nvcc.cmake)
endif()

# These call nothing of CUDA, so every build tests them.
add_library(strandline_gpu STATIC chunk_layout.cpp resident_pages.cpp tape.cpp turns.cpp)
target_include_directories(strandline_gpu PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(strandline_gpu PUBLIC strandline_scan)
strandline_compile_options(strandline_gpu)

if(NOT STRANDLINE_CUDA OR NOT CMAKE_CUDA_COMPILER)
  message(STATUS "Building without GPU support")
  target_sources(strandline_gpu PRIVATE without_cuda.cpp)
  return()
endif()

include(architectures.cmake)
enable_language(CUDA)
find_package(CUDAToolkit 12 REQUIRED)
if(NOT CMAKE_CUDA20_STANDARD_COMPILE_OPTION)  # Early releases of CMake 3.25 do not know that nvcc has C++20.
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
endif()

add_library(strandline_kernels OBJECT align.cu bound_scan.cu rescore.cu unpack.cu
  seeds/choose_pairs.cu seeds/score_pairs.cu seeds/texts.cu sites/find_sites.cu)
target_include_directories(strandline_kernels PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/src)
target_compile_options(strandline_kernels PRIVATE --expt-relaxed-constexpr)
if(STRANDLINE_WERROR)
  target_compile_options(strandline_kernels PRIVATE -Werror=all-warnings)
endif()

target_sources(strandline_gpu PRIVATE align_input.cpp align_plan.cpp aligner_slots.cpp chunk_queue.cpp device.cpp
  device_aligner.cpp feeder.cpp gpu_aligner.cpp gpu_scanner.cpp memory_plan.cpp pipe.cpp tape_scan.cpp workers.cpp
  seeds/buffers.cpp seeds/chunk_search.cpp seeds/gpu_finder.cpp sites/site_scan.cpp
  $<TARGET_OBJECTS:strandline_kernels>)
set_target_properties(strandline_gpu PROPERTIES LINKER_LANGUAGE CXX)
target_link_libraries(strandline_gpu PRIVATE CUDA::cudart_static)
set(STRANDLINE_CUDA_HEADERS ${CUDAToolkit_INCLUDE_DIRS} PARENT_SCOPE)  # For the tests of the memory plan.
