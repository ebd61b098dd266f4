strandline_library(index ${PROJECT_SOURCE_DIR} strandline_scan PkgConfig::lmdb PkgConfig::sqlite PkgConfig::xxhash)
