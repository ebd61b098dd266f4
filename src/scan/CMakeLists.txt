strandline_library(scan ${source_root} strandline_align strandline_taxonomy)
