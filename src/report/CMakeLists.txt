strandline_library(report ${source_root} strandline_search nlohmann_json::nlohmann_json PkgConfig::hts)
