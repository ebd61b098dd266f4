option(STRANDLINE_UNITY_TESTS "Compile the files of each test program as one" ON)

# Warnings for a target of the product. Contraction is off so that E-values do not depend on the CPU.
function(strandline_compile_options target)
  set(options -Wall -Wextra -Wshadow -ffp-contract=off)
  if(STRANDLINE_WERROR)
    list(APPEND options -Werror)
  endif()
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:${options}>")
endfunction()

# The static library strandline_<name>, from every .cpp file below this folder.
# Its users include its headers relative to `root`; further arguments are its dependencies.
function(strandline_library name root)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  add_library(strandline_${name} STATIC ${sources})
  target_include_directories(strandline_${name} PUBLIC ${root})
  target_link_libraries(strandline_${name} PUBLIC ${ARGN})
  strandline_compile_options(strandline_${name})
  strandline_set_kernels_apart(${sources})
endfunction()
