strandline_library(search ${source_root} strandline_scan strandline_profile)
