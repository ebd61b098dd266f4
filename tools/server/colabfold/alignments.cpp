#include "server/colabfold/alignments.hpp"

#include "report/msa_layout.hpp"

namespace strandline::server::colabfold {
namespace {

// As on ColabFold's own server: near-copies go, but only from an alignment that has rows to spare.
constexpr double kMostIdentity = 95;
constexpr std::uint64_t kFewestRowsToFilter = 1000;

MsaLayout layout_of(const QueryResult& chain, const Search& search, const Thinning& thinning) {
    ReportContext context;
    context.options = search.options();
    return {chain, context, thinning, InsertionStyle::unpadded, search.searcher().pool()};
}

// Headers are names alone, which are ASCII. Clients read the files in their locale's encoding, join headers
// with tabs, and take a NUL for the end of an alignment.
class ChainWriter {
public:
    // Begins with the chain's own row.
    ChainWriter(const JobPart& part, const QueryResult& chain, const Thinning& thinning, const ByteSink& out)
        : chain_(chain), layout_(layout_of(chain, *part.search, thinning)), out_(out) {
        begin_row(layout_.query_name());
        layout_.append_query(row_);
        end_row();
    }

    // Unless thinning has dropped it.
    void write_alignment(std::size_t hit, std::size_t hsp) {
        const std::string& name = layout_.name(hit, hsp);
        if (name.empty()) return;
        begin_row(name);
        layout_.append_row(row_, chain_.hits[hit].hsps[hsp]);
        end_row();
    }

    void write_gaps() {
        begin_row("no_hit");
        row_.append(layout_.width(), '-');
        end_row();
    }

    void finish() { out_({"\0", 1}); }

private:
    void begin_row(std::string_view name) { row_.assign(1, '>').append(name).append(1, '\n'); }
    void end_row() { out_(row_ += '\n'); }

    const QueryResult& chain_;
    const MsaLayout layout_;
    const ByteSink& out_;
    std::string row_;
};

}  // namespace

void write_unpaired(const JobPart& part, bool is_filtered, const ByteSink& out) {
    for (const QueryResult& chain : part.results) {
        Thinning thinning;
        if (is_filtered && chain.alignment_count() >= kFewestRowsToFilter)
            thinning.max_identity = kMostIdentity;
        ChainWriter writer(part, chain, thinning, out);
        for (std::size_t hit = 0; hit < chain.hits.size(); ++hit)
            for (std::size_t hsp = 0; hsp < chain.hits[hit].hsps.size(); ++hsp)
                writer.write_alignment(hit, hsp);
        writer.finish();
    }
}

void write_paired(const JobPart& part, std::span<const PairedRow> rows, const ByteSink& out) {
    for (std::size_t chain = 0; chain < part.results.size(); ++chain) {
        ChainWriter writer(part, part.results[chain], {}, out);
        for (const PairedRow& row : rows) {
            if (const auto hit = row.find(chain); hit != row.end())
                writer.write_alignment(hit->second, 0);
            else
                writer.write_gaps();
        }
        writer.finish();
    }
}

}  // namespace strandline::server::colabfold
