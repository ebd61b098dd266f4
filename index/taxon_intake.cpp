#include "index/taxon_intake.hpp"

#include <fmt/format.h>

#include <unordered_map>

#include "support/words.hpp"
#include "taxonomy/links.hpp"
#include "taxonomy/stored_taxonomy.hpp"

namespace strandline {
namespace {

using format::PlacedLink;
using format::Section;

// UniProtKB writes OX=, and UniRef TaxID=.
TaxonId taxon_in_title(std::string_view header) {
    for (const std::string_view tag : {"OX=", "TaxID="}) {
        for (std::size_t at = 0; (at = header.find(tag, at + 1)) != std::string_view::npos;) {
            const auto number = parse_number<TaxonId>(id_of(header.substr(at + tag.size())));
            const bool begins_word = header[at - 1] == ' ' || header[at - 1] == '\t';
            if (begins_word && number && *number <= kMaxTaxon) return *number;
        }
    }
    return kNoTaxon;
}

// Reads a spool of links that ascend by position.
class LinkReader {
public:
    explicit LinkReader(const Spool& spool) : reader_(spool) {}

    void read(std::uint64_t position, TaxonLinks& links) {
        for (links.clear(); is_held_ || !reader_.done(); is_held_ = false) {
            if (!std::exchange(is_held_, true)) next_ = reader_.get<PlacedLink>();
            if (next_.position != position) return;
            links.push_back(next_.link());
        }
    }

private:
    SpoolReader reader_;
    PlacedLink next_{0, 0, 0};
    bool is_held_ = false;  // Whether that has been read, but not given out.
};

// Gives merged taxa their present numbers.
class CurrentNumbers {
public:
    explicit CurrentNumbers(std::string_view stored_form) {
        if (stored_form.empty()) return;
        tree_.emplace([stored_form](std::uint64_t offset, std::size_t bytes,
                                    void* out) { stored_form.copy(static_cast<char*>(out), bytes, offset); },
                      stored_form.size(), "the new database");
    }

    // False if there is a tree, and it lacks one of them.
    bool apply(TaxonLinks& links) {
        bool knows_all = true;
        for (TaxonLink& link : links) {
            if (!tree_ || link.taxon == kNoTaxon) continue;
            const auto [known, is_new] = numbers_.try_emplace(link.taxon);
            if (is_new) known->second = tree_->current_number(link.taxon);
            knows_all = knows_all && known->second;
            link.taxon = known->second.value_or(link.taxon);
        }
        links.erase(std::unique(links.begin(), links.end()), links.end());
        return knows_all;
    }

private:
    std::optional<StoredTaxonomy> tree_;
    std::unordered_map<TaxonId, std::optional<TaxonId>> numbers_;
};

// `own` has every header, unless there is only one.
void overlay(const TaxonLinks& own, const TaxonLinks& matched, TaxonLinks& links) {
    links.clear();
    for (std::uint32_t header = 0; header <= (own.empty() ? 0 : own.back().header); ++header) {
        std::span<const TaxonLink> chosen = links_of_header(matched, header);
        if (chosen.empty()) chosen = links_of_header(own, header);
        links.insert(links.end(), chosen.begin(), chosen.end());
    }
    drop_if_blank(links);
}

}  // namespace

TaxonIntake::TaxonIntake(const BuildOptions& options, std::uint64_t memory,
                         const std::shared_ptr<Scratch>& scratch)
    : options_(options), scratch_(scratch), own_links_(scratch), single_(scratch), several_(scratch) {
    if (options.taxa.read_tables) matcher_.emplace(options.alphabet, memory, scratch);
}

void TaxonIntake::add(const Sequence& sequence) {
    const std::uint64_t position = sequences_++;
    came_with_taxa_ = came_with_taxa_ || !sequence.taxa.empty();
    if (!matcher_ && !options_.taxa.reads_titles && sequence.taxa.empty()) return;
    for_each_header(sequence.title, [&](std::uint32_t number, std::string_view header) {
        if (matcher_) matcher_->add_header(position, number, id_of(header));
        const std::span<const TaxonLink> links = links_of_header(sequence.taxa, number);
        if (!links.empty() && links.back().taxon != kNoTaxon) {
            for (const TaxonLink link : links) own_links_.put(PlacedLink{position, number, link.taxon});
            return;
        }
        const TaxonId taxon = options_.taxa.reads_titles ? taxon_in_title(header) : kNoTaxon;
        if (taxon != kNoTaxon || header.size() < sequence.title.size())
            own_links_.put(PlacedLink{position, number, taxon});
    });
}

void TaxonIntake::finish(const std::function<std::string(std::uint64_t)>& title_at) {
    if (!matcher_ && !options_.taxa.reads_titles && !came_with_taxa_) return;
    own_links_.finish();
    Spool matches(scratch_);
    if (matcher_) {
        options_.taxa.read_tables([&](std::string_view id, TaxonId taxon) { matcher_->add_row(id, taxon); });
        matcher_->write_matches(matches);
        matcher_.reset();
    }
    if (options_.taxa.stored_taxonomy) taxonomy_ = options_.taxa.stored_taxonomy();

    CurrentNumbers numbers(taxonomy_);
    LinkReader own_reader(own_links_), match_reader(matches);
    TaxonLinks own, matched, links;
    for (std::uint64_t position = 0; position < sequences_; ++position) {
        own_reader.read(position, own);
        match_reader.read(position, matched);
        overlay(own, matched, links);
        if (links.empty()) without_taxon_.add(position);
        if (!numbers.apply(links)) off_the_tree_.add(position);
        store(position, links);
    }
    single_.finish();
    several_.finish();

    for (const auto& [tally, flaw] :
         {std::pair{without_taxon_, "no taxon"}, {off_the_tree_, "a taxon that is not in the taxonomy"}})
        if (tally.count > 0 && options_.warn)
            options_.warn(fmt::format("{} of {} sequences {} {} (the first is '{:.200}')", tally.count,
                                      sequences_, tally.count == 1 ? "has" : "have", flaw,
                                      id_of(title_at(tally.first))));
}

void TaxonIntake::store(std::uint64_t position, const TaxonLinks& links) {
    single_.put(links.empty() ? kNoTaxon : links.size() == 1 ? links.front().taxon : format::kSeveralTaxa);
    if (links.size() < 2) return;
    for (const TaxonLink link : links) several_.put(PlacedLink{position, link.header, link.taxon});
}

void TaxonIntake::write(ContainerWriter& file) const {
    if (single_.size() == 0 || without_taxon_.count == sequences_) return;
    for (const auto& [section, spool] :
         {std::pair{Section::taxa, &single_}, {Section::taxon_lists, &several_}}) {
        file.begin(section, 0);
        spool->copy_to([&](std::string_view bytes) { file.write(bytes); });
    }
    file.begin(Section::taxonomy, 0);
    file.write(taxonomy_);
}

}  // namespace strandline
