#!/bin/sh
# Makes the BLAST databases of this folder with NCBI's makeblastdb; the committed ones are from BLAST+ 2.12.
set -eu
cd "$(dirname "$0")"
export BLAST_USAGE_REPORT=false

makeblastdb -in ../proteins.fa -dbtype prot -title "Parsed, version 5" -out parsed5 -parse_seqids
makeblastdb -in ../proteins.fa -dbtype prot -title "Parsed, version 4" -out parsed4 -parse_seqids -blastdb_version 4
makeblastdb -in ../proteins.fa -dbtype prot -title "In volumes" -out volumes -max_file_sz 1200B
makeblastdb -in ../bases.fa -dbtype nucl -title "Bases, version 5" -out bases5
makeblastdb -in ../bases.fa -dbtype nucl -title "Bases, version 4" -out bases4 -parse_seqids -blastdb_version 4

# Only the index, header, sequence and alias files are ever read.
find . -name '*.[pn]??' ! -name '*.?in' ! -name '*.?hr' ! -name '*.?sq' ! -name '*.?al' -delete
