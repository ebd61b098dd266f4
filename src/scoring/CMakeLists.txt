strandline_library(scoring ${source_root} strandline_sequence)
