strandline_library(align ${source_root} strandline_scoring PkgConfig::hwy)
