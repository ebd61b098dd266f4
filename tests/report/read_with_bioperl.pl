# Prints each alignment of a pairwise report, as BioPerl reads it, on one tab-separated line.
use strict;
use warnings;
use Bio::SearchIO;

my $reports = Bio::SearchIO->new(-file => $ARGV[0], -format => 'blast');
while (my $result = $reports->next_result) {
    while (my $hit = $result->next_hit) {
        while (my $hsp = $hit->next_hsp) {
            print join("\t",
                $result->query_name . ' ' . $result->query_description, $hit->name . ' ' . $hit->description,
                $hsp->start('query'), $hsp->end('query'), $hsp->start('hit'), $hsp->end('hit'),
                $hsp->score, $hsp->query_string, $hsp->hit_string), "\n";
        }
    }
}
