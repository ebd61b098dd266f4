// A whole program on the library alone: two searches of one open database, a cancelled third, and a fourth.
#include <iostream>

#include "api/strandline.hpp"

using namespace strandline;

int main() {
    const std::string insulin = "MALWMRLLPLLALLALWGPDPAAAFVNQHLCGSHLVEALYLVCGERGFFYTPKTRREAEDLQVGQVELGG";
    const std::string ubiquitin = "MQIFVKTLTGKTITLEVEPSDTIENVKAKIQDKEGIPPDQQRLIFAGKQLEDGRTLSDYNIQKESTLHLV";
    Searcher searcher(pack(read_sequences({{"INS insulin", insulin}, {"UBB ubiquitin", ubiquitin}})));
    const auto best_hit = [&](const std::string& letters) {
        const auto results = Search(searcher, read_sequences({{"query", letters}}), {.top = 1}).results();
        return std::string(id_of(results.at(0).hits.at(0).title));
    };

    std::string found = best_hit(insulin.substr(20));
    found += ' ' + best_hit("ATGCAGATCTTCGTGAAGACCCTGACTGGTAAGACCATCACCCTCGAGGTGGAGCCCAGTGACACCATC");

    std::stop_source stop;
    Search third(searcher, read_sequences({{"query", insulin}}), {},
                 {.searching = [&](const SearchProgress&) { stop.request_stop(); }});
    try {
        found += ' ' + std::to_string(third.results(stop.get_token()).size());
    } catch (const Cancelled&) {
        found += " cancelled";
    }

    found += ' ' + best_hit(ubiquitin.substr(10));
    std::cout << found << '\n';
    return found == "INS UBB cancelled UBB" ? 0 : 1;
}
