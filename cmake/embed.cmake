# Puts the files of web pages into the program.

# Sets `variable` to the files that follow it, one after another. A relative name is one in page/.
function(read_page_parts variable)
  set(whole "")
  foreach(part ${ARGN})
    cmake_path(ABSOLUTE_PATH part BASE_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/page)
    file(READ ${part} text)
    string(APPEND whole "${text}")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${part})
  endforeach()
  set(${variable} "${whole}" PARENT_SCOPE)
endfunction()

# Gives the target a header with a string constant for each of the variables that follow, named like it.
function(embed_texts target header)
  set(content "// Made by cmake/embed.cmake.\n#pragma once\n#include <string_view>\n\nnamespace strandline {\n")
  foreach(name ${ARGN})
    string(APPEND content "inline constexpr std::string_view ${name} = R\"page(@${name}@)page\";\n")
  endforeach()
  file(CONFIGURE OUTPUT generated/${header} CONTENT "${content}}\n" @ONLY)
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
endfunction()
