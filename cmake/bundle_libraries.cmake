# Run by CPack on the staged files. Adds to the archive every library that the program needs but glibc's,
# each with its licence.
cmake_policy(VERSION 3.22)
if(NOT CPACK_GENERATOR STREQUAL "TGZ")
  return()
endif()

set(root ${CPACK_TEMPORARY_DIRECTORY})
set(licenses ${root}/share/doc/strandline/licenses)
file(MAKE_DIRECTORY ${licenses})

# Copies the copyright file of the package that a `dpkg-query --search` pattern finds, and the texts it cites.
function(add_license name pattern)
  execute_process(COMMAND dpkg-query --search ${pattern} OUTPUT_VARIABLE owner ERROR_QUIET)
  string(REGEX MATCH "^[^:, ]+" package "${owner}")
  set(copyright /usr/share/doc/${package}/copyright)
  if(NOT EXISTS ${copyright})
    message(FATAL_ERROR "No Debian package has a licence for ${name}, so it cannot be put in the archive")
  endif()
  file(COPY_FILE ${copyright} ${licenses}/${name}.txt)
  file(READ ${copyright} text)
  string(REGEX MATCHALL "/usr/share/common-licenses/[-.A-Za-z0-9]*[A-Za-z0-9]" cited "${text}")
  foreach(license ${cited})
    if(EXISTS ${license})
      file(COPY ${license} DESTINATION ${licenses} FOLLOW_SYMLINK_CHAIN)
    endif()
  endforeach()
endfunction()

file(GET_RUNTIME_DEPENDENCIES EXECUTABLES ${root}/bin/strandline RESOLVED_DEPENDENCIES_VAR libraries
  PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|rt|pthread)\\.so")
foreach(library ${libraries})
  cmake_path(GET library FILENAME name)
  file(COPY_FILE ${library} ${root}/lib/strandline/${name})
  add_license(${name} */${name})
endforeach()
# These are headers only or linked statically, so they are part of the program.
add_license(cereal /usr/include/cereal/cereal.hpp)
add_license(libarchive /usr/include/archive.h)
add_license(nlohmann-json /usr/include/nlohmann/json.hpp)
