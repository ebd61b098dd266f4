strandline_library(scoring ${source_root} strandline_sequence PkgConfig::hwy)

# The tables in data/ become string literals, so that the program needs no files beside it.
file(GLOB tables CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/data/matrices/BLOSUM* ${PROJECT_SOURCE_DIR}/data/matrices/PAM*
  ${PROJECT_SOURCE_DIR}/data/context.weights)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${tables})
set(entries "")
foreach(table IN LISTS tables)
  get_filename_component(name ${table} NAME)
  file(READ ${table} text)
  string(APPEND entries "{\"${name}\", R\"table(${text})table\"},\n")
endforeach()
file(CONFIGURE OUTPUT embedded_tables.inc CONTENT "@entries@" @ONLY)
target_include_directories(strandline_scoring PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
