#include "scan/subject_set.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace strandline {

struct SubjectSet::Members {
    Members(std::uint64_t size, bool value) : by_subject(size, value), by_position(size, value) {}

    void set(const SubjectCatalog& catalog, std::uint64_t subject, bool value) {
        by_position.set(catalog.input_position(subject), value);
        by_subject.set(subject, value);
    }

    Bitmap by_subject, by_position;
    std::vector<std::uint64_t> before_word;  // The members in all earlier words of by_position.
};

SubjectSet::SubjectSet(const SubjectCatalog& catalog)
    : catalog_(&catalog), bounds_{0, catalog.totals().count}, totals_(catalog.totals()) {
    if (catalog.leaves_out_subjects()) {
        Members members(totals_.count, false);
        catalog.for_each_included([&](Range subjects) {
            for (std::uint64_t subject = subjects.begin; subject < subjects.end; ++subject)
                members.set(catalog, subject, true);
        });
        *this = with(std::move(members));
    }
    stated_ = catalog.stated_size();
}

SubjectCount SubjectSet::reported_size() const {
    return stated_.reported.value_or(SubjectCount{totals_.count, totals_.letters});
}

SubjectCount SubjectSet::size_for_statistics() const {
    const SubjectCount reported = reported_size(), stated = stated_.for_statistics;
    return {stated.count != 0 ? stated.count : reported.count,
            stated.letters != 0 ? stated.letters : reported.letters};
}

SubjectSet SubjectSet::only(std::span<const std::uint64_t> listed) const {
    Members members(catalog_->totals().count, false);
    for (const std::uint64_t subject : listed)
        if (contains(subject)) members.set(*catalog_, subject, true);
    return with(std::move(members));
}

SubjectSet SubjectSet::without(std::span<const std::uint64_t> listed) const {
    if (listed.empty()) return *this;
    Members members = members_ ? *members_ : Members(catalog_->totals().count, true);
    for (const std::uint64_t subject : listed) members.set(*catalog_, subject, false);
    return with(std::move(members));
}

SubjectSet SubjectSet::only_at(const Bitmap& positions) const {
    const std::uint64_t end = catalog_->totals().count;
    Members members(end, false);
    for (std::uint64_t position = 0; (position = positions.find(true, {position, end})) < end; ++position) {
        const std::uint64_t subject = catalog_->subject_at(position);
        members.by_subject.set(subject, contains(subject));
        members.by_position.set(position, contains(subject));
    }
    return with(std::move(members));
}

SubjectSet SubjectSet::within(Range subjects) const {
    SubjectSet share = *this;
    share.bounds_.begin = std::clamp(subjects.begin, bounds_.begin, bounds_.end);
    share.bounds_.end = std::clamp(subjects.end, share.bounds_.begin, bounds_.end);
    share.count();
    return share;
}

std::optional<LengthRun> SubjectSet::next_run(std::uint64_t subject) const {
    for (subject = std::max(subject, bounds_.begin);; ++subject) {
        if (members_) subject = members_->by_subject.find(true, {subject, bounds_.end});
        if (subject >= bounds_.end) return std::nullopt;
        LengthRun run = catalog_->run_from(subject);
        if (run.length == 0) continue;
        run.count = std::min(run.count, bounds_.end - subject);
        if (members_) run.count = members_->by_subject.find(false, run.subjects()) - subject;
        return run;
    }
}

std::uint64_t SubjectSet::position_of(std::uint64_t subject) const {
    const std::uint64_t position = catalog_->input_position(subject), word = position / Bitmap::kWordBits;
    if (!members_) return position;
    const std::uint64_t earlier_bits = ~(Bitmap::kAllBits << position % Bitmap::kWordBits);
    return members_->before_word[word] + std::popcount(members_->by_position.words[word] & earlier_bits);
}

std::optional<std::uint64_t> SubjectSet::next_in_input(std::uint64_t& position) const {
    for (const std::uint64_t end = catalog_->totals().count; position < end;) {
        if (members_ && (position = members_->by_position.find(true, {position, end})) == end) break;
        if (const std::uint64_t subject = catalog_->subject_at(position++); contains(subject)) return subject;
    }
    return std::nullopt;
}

std::vector<std::uint64_t> SubjectSet::in_input_order() const {
    std::vector<std::uint64_t> order;
    order.reserve(totals_.count);
    for (std::uint64_t position = 0; const auto subject = next_in_input(position);) order.push_back(*subject);
    return order;
}

std::span<const std::uint64_t> SubjectSet::bitmap() const {
    return members_ ? members_->by_subject.words : std::span<const std::uint64_t>();
}

bool SubjectSet::contains(std::uint64_t subject) const {
    return subject >= bounds_.begin && subject < bounds_.end &&
           (!members_ || members_->by_subject.get(subject));
}

SubjectSet SubjectSet::with(Members members) const {
    members.before_word.clear();
    std::uint64_t before = 0;
    for (const std::uint64_t word : members.by_position.words)
        members.before_word.push_back(std::exchange(before, before + std::popcount(word)));
    SubjectSet changed = *this;
    changed.members_ = std::make_shared<const Members>(std::move(members));
    changed.count();
    return changed;
}

void SubjectSet::count() {
    stated_.reported.reset();
    totals_ = {};
    for_each_run([this](const LengthRun& run) { totals_.add(run); });
}

}  // namespace strandline
