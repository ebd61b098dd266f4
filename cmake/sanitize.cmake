# -DCMAKE_BUILD_TYPE=Sanitize: AddressSanitizer and UndefinedBehaviorSanitizer, set up to compile quickly.
set(CMAKE_CXX_FLAGS_SANITIZE "-Og -g1 -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer")

# Parsing these is half of the time that a file takes. Other builds do without, so a missing include shows.
set(common_headers algorithm array cmath filesystem fstream functional future map memory mutex numeric optional
  random span string thread vector)
list(TRANSFORM common_headers REPLACE "(.+)" "<\\1>")

# Makes the target <name>_headers, which precompiles the common headers and one of a library.
function(strandline_precompile name header library)
  if(CMAKE_BUILD_TYPE STREQUAL "Sanitize")
    file(CONFIGURE OUTPUT empty.cpp CONTENT "")
    add_library(${name}_headers OBJECT ${CMAKE_CURRENT_BINARY_DIR}/empty.cpp)
    target_link_libraries(${name}_headers PRIVATE fmt::fmt ${library})
    target_precompile_headers(${name}_headers PRIVATE ${common_headers} <fmt/core.h> <${header}>)
  endif()
endfunction()

function(strandline_use_precompiled target name)
  if(TARGET ${name}_headers)
    target_precompile_headers(${target} REUSE_FROM ${name}_headers)
  endif()
endfunction()

strandline_precompile(product fmt/format.h fmt::fmt)
