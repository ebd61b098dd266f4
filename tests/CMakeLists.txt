find_package(GTest REQUIRED)

# One test program, <folder>_tests, for the *_test.cpp files below each folder.
function(strandline_tests folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*_test.cpp)
  if(NOT sources)
    return()
  endif()
  add_executable(${folder}_tests ${sources})
  target_include_directories(${folder}_tests PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(${folder}_tests PRIVATE ${ARGN} GTest::gtest_main)
  target_compile_definitions(${folder}_tests PRIVATE STRANDLINE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  # They compile for longer than they run.
  target_compile_options(${folder}_tests PRIVATE $<$<CONFIG:Release>:-O1>)
  set_target_properties(${folder}_tests PROPERTIES UNITY_BUILD ${STRANDLINE_UNITY_TESTS} UNITY_BUILD_BATCH_SIZE 0)
  add_test(NAME ${folder} COMMAND ${folder}_tests)
endfunction()

foreach(folder support sequence taxonomy scoring align profile report index)
  strandline_tests(${folder} strandline_${folder})
endforeach()
target_link_libraries(sequence_tests PRIVATE PkgConfig::hts)  # To write the files that are read.
strandline_tests(scan strandline_index)
strandline_tests(search strandline_search strandline_index)
strandline_tests(api strandline_api)
strandline_tests(gpu strandline_api)
if(STRANDLINE_CUDA_HEADERS)
  target_include_directories(gpu_tests SYSTEM PRIVATE ${STRANDLINE_CUDA_HEADERS})
else()
  set_source_files_properties(gpu/memory_plan_test.cpp PROPERTIES HEADER_FILE_ONLY ON)
endif()
strandline_tests(cluster strandline_support)
target_sources(cluster_tests PRIVATE ${PROJECT_SOURCE_DIR}/tools/mpi/gpu_shares.cpp)
target_include_directories(cluster_tests PRIVATE ${PROJECT_SOURCE_DIR}/tools)

add_executable(library_example api/example.cpp)
target_link_libraries(library_example PRIVATE strandline_api)
add_test(NAME api/example COMMAND library_example)

# Each */test_*.py is a unittest module that runs the programs as a user does.
set(environment
  STRANDLINE=${PROJECT_BINARY_DIR}/strandline
  PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}/common:${PROJECT_BINARY_DIR}/python
  PYTHONDONTWRITEBYTECODE=1
  BLAST_USAGE_REPORT=false)
if(TARGET strandline-mpi)
  list(APPEND environment STRANDLINE_MPI=${PROJECT_BINARY_DIR}/strandline-mpi)
endif()
if(STRANDLINE_SANITIZED)
  list(APPEND environment STRANDLINE_SANITIZED=1)
endif()
file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */test_*.py)
if(NOT TARGET strandline_python)
  list(FILTER modules EXCLUDE REGEX ^python/)
endif()
foreach(module ${modules})
  cmake_path(GET module PARENT_PATH folder)
  cmake_path(GET module STEM name)
  add_test(NAME ${folder}/${name} COMMAND ${STRANDLINE_PYTHON} -m unittest --verbose ${name}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/${folder})
  set_tests_properties(${folder}/${name} PROPERTIES ENVIRONMENT "${environment}")
endforeach()
