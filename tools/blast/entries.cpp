#include "blast/entries.hpp"

#include <algorithm>

#include "blast/databases.hpp"
#include "blast/entry_writer.hpp"
#include "blast/locations.hpp"
#include "blast/taxa.hpp"
#include "program/text.hpp"
#include "scan/subject_set.hpp"
#include "sequence/input/lines.hpp"
#include "support/letter_case.hpp"

namespace strandline {
namespace {

// Prints what is asked for, and collects BLAST's messages on what is not there.
class EntryFetcher {
public:
    EntryFetcher(const Arguments& arguments, const Database& database, OutputFile& out)
        : database_(database),
          writer_(arguments, database, out),
          common_{"", location_of(arguments, "range"), arguments.text("strand") == "minus"},
          gets_duplicates_(arguments.has("get_dups")) {}

    void fetch_all(const SubjectSet& subjects) {
        for (std::uint64_t position = 0; const auto subject = subjects.next_in_input(position);)
            if (database_.letters_of(*subject).size() > 0) writer_.write(*subject, common_);
    }

    void fetch_taxa(const TaxonList& taxa) {
        const auto choice = std::make_shared<const TaxonChoice>(database_, taxa, std::nullopt);
        const SubjectSet subjects = choice->among(SubjectSet(database_), nullptr);
        if (subjects.empty()) errors_.emplace_back("Taxonomy ID(s) not found in BLAST database");
        common_.headers.emplace(database_.alphabet(), std::nullopt, std::nullopt, choice);
        fetch_all(subjects);
    }

    void fetch_ids(const std::vector<std::string>& ids) {
        for (const std::string& id : ids)
            if (!fetch(id, common_, true)) errors_.push_back("Entry not found: " + id);
        if (errors_.size() == ids.size())
            errors_.emplace_back("Entry or entries not found in BLAST database");
    }

    // A line of -entry_batch. As in BLAST, a word after the ID is passed over unless it is a range, a strand,
    // or the number of a mask.
    void fetch_line(const std::vector<std::string>& words) {
        const std::string& id = words.front();
        const std::size_t earlier_errors = errors_.size();
        EntryRequest request = common_;
        bool has_minus = false;
        for (const std::string& word : std::span(words).subspan(1)) {
            if (const auto range = parse_positions(word); range && range->from <= range->to)
                request.range = range;
            has_minus = has_minus || equal_but_for_case(word, "minus");
            if (has_minus || word == "plus") request.is_minus = has_minus;
            if (parse_number<std::int32_t>(word).value_or(-1) >= 0)
                errors_.push_back("Invalid filtering algorithm ID: " + word);
        }
        if (errors_.size() == earlier_errors) {
            if (fetch(id, request, false)) return;
            if (gets_duplicates_) errors_.push_back("Entry not found: " + id);
        }
        errors_.push_back("Skipped " + id);
    }

    [[nodiscard]] const std::vector<std::string>& errors() const { return errors_; }

private:
    // False if nothing has this ID. Without -get_dups, only -entry prints more than the first, and only of
    // parsed IDs.
    bool fetch(const std::string& id, EntryRequest request, bool is_entry_flag) {
        constexpr std::string_view kOrdinalPrefix = "gnl|BL_ORD_ID|";
        const bool is_ordinal = id.starts_with(kOrdinalPrefix);
        if (!is_ordinal) request.id = id;
        const std::vector<std::uint64_t> subjects =
            is_ordinal ? with_ordinal(id.substr(kOrdinalPrefix.size())) : database_.find(id);
        for (const std::uint64_t subject : subjects) {
            writer_.write(subject, request);
            if (!gets_duplicates_ && !(is_entry_flag && database_.has_parsed_id(subject))) break;
        }
        return !subjects.empty();
    }

    std::vector<std::uint64_t> with_ordinal(std::string_view digits) {
        const auto position = parse_number<std::uint64_t>(digits);
        if (!position || *position >= database_.totals().count) return {};
        const std::uint64_t subject = database_.subject_at(*position);
        if (!included_) included_.emplace(database_);
        if (!included_->contains(subject)) return {};
        return {subject};
    }

    const Database& database_;
    EntryWriter writer_;
    EntryRequest common_;
    bool gets_duplicates_;
    std::optional<SubjectSet> included_;  // An alias's lists are read only if they are needed.
    std::vector<std::string> errors_;
};

}  // namespace

void write_entries(const Arguments& arguments, const Database& database, OutputFile& out, Console& console) {
    EntryFetcher fetcher(arguments, database, out);
    if (const std::optional<TaxonList> taxa = taxon_list_of(arguments)) {
        fetcher.fetch_taxa(*taxa);
    } else if (arguments.text("entry") == "all") {
        fetcher.fetch_all(SubjectSet(database));
    } else if (arguments.has("entry")) {
        const std::vector<std::string> ids = split(arguments.required("entry"), ", ");
        if (ids.empty()) arguments.reject("entry", "one or more IDs");
        fetcher.fetch_ids(ids);
    } else {
        const std::string path = arguments.required("entry_batch");
        input::for_each_line(read_list_file(path), path, Fault::input, [&](std::string_view line) {
            if (const std::vector<std::string> words = split(line); !words.empty()) fetcher.fetch_line(words);
        });
    }
    out.commit();
    const std::vector<std::string>& errors = fetcher.errors();
    if (errors.empty()) return;
    for (const std::string& error : std::span(errors).first(errors.size() - 1)) console.error(error);
    throw Error(Fault::input, errors.back());
}

}  // namespace strandline
