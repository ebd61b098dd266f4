strandline_library(sequence ${source_root} strandline_support
  ZLIB::ZLIB BZip2::BZip2 LibLZMA::LibLZMA PkgConfig::zstd PkgConfig::hwy)
