#include "index/joined_database.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "index/format.hpp"
#include "scan/subject_set.hpp"

namespace strandline {

JoinedDatabase::JoinedDatabase(std::vector<std::shared_ptr<const Database>> members, std::string title,
                               const OpenOptions& options)
    : info_{std::move(title), true} {
    for (std::shared_ptr<const Database>& database : members) {
        const Member& member =
            members_.emplace_back(Member{std::move(database), totals_.count, in_whole_units(letter_end_)});
        totals_.add(member.database->totals());
        letter_end_ = member.first_letter + member.database->letter_end();
        info_.parse_ids = info_.parse_ids && member.database->info().parse_ids;
    }
    fits_in_memory_ = options.has_room_for(packed_bytes(letter_end_, alphabet()));
    const auto has_own_numbers = [](const Member& one) { return one.database->info().has_own_taxon_numbers; };
    if (std::ranges::none_of(members_, has_own_numbers)) return;
    has_mixed_taxa_ = std::ranges::any_of(
        members_, [&](const Member& one) { return !has_own_numbers(one) && one.database->has_taxa(); });
    info_.has_own_taxon_numbers = !has_mixed_taxa_;
}

const JoinedDatabase::Member& JoinedDatabase::owner_of(std::uint64_t number) const {
    return *std::prev(std::ranges::upper_bound(members_, number, {}, &Member::first_subject));
}

// Calls visit(member, own) for each member that has some of the letters, which `own` numbers as it does.
template <class Visitor>
void JoinedDatabase::for_each_share(Range letters, Visitor visit) const {
    auto member = std::prev(std::ranges::upper_bound(members_, letters.begin, {}, &Member::first_letter));
    for (; member != members_.end() && member->first_letter < letters.end; ++member) {
        const Range own{std::max(letters.begin, member->first_letter) - member->first_letter,
                        std::min(letters.end - member->first_letter, member->database->letter_end())};
        if (own.begin < own.end) visit(*member, own);
    }
}

std::uint64_t JoinedDatabase::fingerprint() const {
    std::uint64_t hash = 0;
    for (const Member& member : members_)
        hash = format::hash(format::bytes_of(std::array{hash, member.database->fingerprint()}));
    return hash;
}

bool JoinedDatabase::is_sorted() const {
    return std::ranges::all_of(members_, [](const Member& one) { return one.database->is_sorted(); });
}

bool JoinedDatabase::has_parsed_id(std::uint64_t subject) const {
    const Member& member = owner_of(subject);
    return member.database->has_parsed_id(subject - member.first_subject);
}

bool JoinedDatabase::leaves_out_subjects() const {
    return std::ranges::any_of(members_,
                               [](const Member& one) { return one.database->leaves_out_subjects(); });
}

void JoinedDatabase::for_each_included(const std::function<void(Range)>& visit) const {
    for (const Member& member : members_)
        member.database->for_each_included([&](Range own) {
            visit({member.first_subject + own.begin, member.first_subject + own.end});
        });
}

StatedSize JoinedDatabase::stated_size() const {
    StatedSize size;
    SubjectCount reported;
    for (const Member& member : members_) {
        const StatedSize own = member.database->stated_size();
        reported += own.reported ? *own.reported : SubjectSet(*member.database).reported_size();
        size.for_statistics += own.for_statistics;
    }
    size.reported = reported;
    return size;
}

LengthRun JoinedDatabase::run_from(std::uint64_t subject) const {
    const Member& member = owner_of(subject);
    const LengthRun run = member.database->run_from(subject - member.first_subject);
    return {subject, member.first_letter + run.first_letter, run.count, run.length};
}

std::string JoinedDatabase::title(std::uint64_t subject) const {
    const Member& member = owner_of(subject);
    return member.database->title(subject - member.first_subject);
}

const JoinedDatabase::JoinedTaxa& JoinedDatabase::joined_taxa() const {
    const std::lock_guard lock(taxa_mutex_);
    if (taxa_) return *taxa_;
    TaxonomyJoin join;
    std::vector<Renumbering> renumberings;
    for (const Member& member : members_) {
        const Database& database = *member.database;
        const bool counts = database.info().has_own_taxon_numbers == info_.has_own_taxon_numbers;
        renumberings.push_back(counts ? join.add({member.database, &database.taxonomy()}) : Renumbering());
    }
    taxa_ = std::make_unique<JoinedTaxa>(std::move(renumberings), join.sources());
    return *taxa_;
}

Renumbering JoinedDatabase::renumbering_of(const Member& member) const {
    return info_.has_own_taxon_numbers ? joined_taxa().of_members[&member - members_.data()] : Renumbering();
}

bool JoinedDatabase::has_taxa() const {
    return !has_mixed_taxa_ &&
           std::ranges::any_of(members_, [](const Member& one) { return one.database->has_taxa(); });
}

SubjectHeaders JoinedDatabase::headers(std::uint64_t subject) const {
    if (has_mixed_taxa_) return {title(subject)};
    const Member& member = owner_of(subject);
    SubjectHeaders own = member.database->headers(subject - member.first_subject);
    renumbering_of(member).apply(own.taxa);
    return own;
}

void JoinedDatabase::for_each_taxon(const TaxonVisitor& visit) const {
    if (has_mixed_taxa_) return SubjectCatalog::for_each_taxon(visit);
    for (const Member& member : members_) {
        const Renumbering renumbered = renumbering_of(member);
        member.database->for_each_taxon([&](std::uint64_t position, TaxonId taxon) {
            visit(member.first_subject + position, renumbered(taxon));
        });
    }
}

const Taxonomy& JoinedDatabase::taxonomy() const {
    return has_mixed_taxa_ ? Taxonomy::none() : joined_taxa().taxonomy;
}

std::uint64_t JoinedDatabase::input_position(std::uint64_t subject) const {
    const Member& member = owner_of(subject);
    return member.first_subject + member.database->input_position(subject - member.first_subject);
}

std::uint64_t JoinedDatabase::subject_at(std::uint64_t position) const {
    const Member& member = owner_of(position);
    return member.first_subject + member.database->subject_at(position - member.first_subject);
}

IdMatch JoinedDatabase::match(std::string_view id) const {
    IdMatch best;
    for (const Member& member : members_) {
        const IdMatch found = member.database->match(id);
        if (found.subjects.empty()) continue;
        if (best.subjects.empty() || found.looseness < best.looseness) best = {{}, found.looseness};
        if (found.looseness > best.looseness) continue;
        for (const std::uint64_t subject : found.subjects)
            best.subjects.push_back(member.first_subject + subject);
    }
    return best;
}

void JoinedDatabase::read(Range letters, Letter* out) const {
    Letter* written = out;
    for_each_share(letters, [&](const Member& member, Range own) {
        Letter* place = out + (member.first_letter + own.begin - letters.begin);
        std::fill(written, place, 0);  // The letters between members.
        member.database->read(own, place);
        written = place + own.size();
    });
    std::fill(written, out + letters.size(), 0);
}

void JoinedDatabase::read_packed(Range letters, std::byte* out) const {
    std::byte* written = out;
    for_each_share(letters, [&](const Member& member, Range own) {
        std::byte* place = out + packed_bytes(member.first_letter + own.begin - letters.begin, alphabet());
        std::fill(written, place, std::byte{0});
        member.database->read_packed(own, place);
        written = place + packed_bytes(own.size(), alphabet());
    });
    std::fill(written, out + packed_bytes(letters.size(), alphabet()), std::byte{0});
}

std::vector<AmbiguityRun> JoinedDatabase::ambiguities(Range letters) const {
    std::vector<AmbiguityRun> runs;
    for_each_share(letters, [&](const Member& member, Range own) {
        for (const AmbiguityRun& run : member.database->ambiguities(own))
            runs.push_back({member.first_letter + run.first_letter, run.length, run.letter});
    });
    return runs;
}

std::vector<Interval> JoinedDatabase::lowercase(Range letters) const {
    std::vector<Interval> intervals;
    for_each_share(letters,
                   [&](const Member& member, Range own) { intervals = member.database->lowercase(own); });
    return intervals;
}

void JoinedDatabase::prefetch(Range letters) const {
    for_each_share(letters, [](const Member& member, Range own) { member.database->prefetch(own); });
}

}  // namespace strandline
