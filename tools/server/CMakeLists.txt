strandline_library(server ${PROJECT_SOURCE_DIR}/tools strandline_options PkgConfig::microhttpd static_archive)
