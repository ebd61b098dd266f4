strandline_library(taxonomy ${source_root} strandline_sequence PkgConfig::xxhash)
