strandline_library(support ${source_root} fmt::fmt Threads::Threads)
target_compile_definitions(strandline_support PUBLIC STRANDLINE_VERSION="${PROJECT_VERSION}")
