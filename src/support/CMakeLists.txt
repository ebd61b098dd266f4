strandline_library(support ${source_root} fmt::fmt PkgConfig::utf8proc Threads::Threads)
target_compile_definitions(strandline_support PUBLIC STRANDLINE_VERSION="${PROJECT_VERSION}")
