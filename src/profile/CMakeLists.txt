strandline_library(profile ${source_root} strandline_align)
