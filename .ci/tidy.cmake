# Included in the build folder that clang-tidy reads, so that every .cpp file has a command of its own there.
set(STRANDLINE_UNITY_TESTS OFF CACHE BOOL "")

file(GLOB fuzzers ${PROJECT_SOURCE_DIR}/tests/fuzz/*.cpp)
add_library(tidy_only OBJECT ${fuzzers} ${PROJECT_SOURCE_DIR}/gpu/without_cuda.cpp)
set_target_properties(tidy_only PROPERTIES CXX_STANDARD 20 EXPORT_COMPILE_COMMANDS ON)
target_include_directories(tidy_only PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(tidy_only PRIVATE strandline_gpu strandline_index)
