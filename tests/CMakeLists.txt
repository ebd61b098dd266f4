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
  target_compile_options(${folder}_tests PRIVATE -O1)  # Tests take longer to compile than to run.
  add_test(NAME ${folder} COMMAND ${folder}_tests)
endfunction()

foreach(folder support sequence scoring align report index)
  strandline_tests(${folder} strandline_${folder})
endforeach()
strandline_tests(search strandline_index)
strandline_tests(gpu strandline_gpu strandline_index)
