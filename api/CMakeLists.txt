strandline_library(api ${PROJECT_SOURCE_DIR} strandline_gpu strandline_index strandline_report)
