strandline_library(index ${CMAKE_CURRENT_SOURCE_DIR} strandline_search PkgConfig::xxhash)
