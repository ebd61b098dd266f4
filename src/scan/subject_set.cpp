#include "scan/subject_set.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace strandline {
namespace {

constexpr std::uint64_t kWordBits = 64, kAllBits = ~std::uint64_t{0};

struct Bitmap {
    Bitmap(std::uint64_t size, bool value)
        : words((size + kWordBits - 1) / kWordBits, value ? kAllBits : 0) {}

    [[nodiscard]] bool get(std::uint64_t bit) const { return words[bit / kWordBits] >> bit % kWordBits & 1; }
    void set(std::uint64_t bit, bool value) {
        if (get(bit) != value) words[bit / kWordBits] ^= std::uint64_t{1} << bit % kWordBits;
    }

    // The first bit that has the value, or bits.end.
    [[nodiscard]] std::uint64_t find(bool value, Range bits) const {
        for (std::uint64_t at = bits.begin; at < bits.end; at += kWordBits - at % kWordBits)
            if (const std::uint64_t rest = (words[at / kWordBits] ^ (value ? 0 : kAllBits)) >> at % kWordBits)
                return std::min(at + std::countr_zero(rest), bits.end);
        return bits.end;
    }

    std::vector<std::uint64_t> words;
};

}  // namespace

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
    : catalog_(&catalog), bounds_{0, catalog.totals().count}, totals_(catalog.totals()) {}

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

SubjectSet SubjectSet::within(Range subjects) const {
    SubjectSet share = *this;
    share.bounds_.begin = std::clamp(subjects.begin, bounds_.begin, bounds_.end);
    share.bounds_.end = std::clamp(subjects.end, share.bounds_.begin, bounds_.end);
    share.count();
    return share;
}

std::optional<LengthRun> SubjectSet::next_run(std::uint64_t subject) const {
    subject = std::max(subject, bounds_.begin);
    if (members_) subject = members_->by_subject.find(true, {subject, bounds_.end});
    if (subject >= bounds_.end) return std::nullopt;
    LengthRun run = catalog_->run_from(subject);
    run.count = std::min(run.count, bounds_.end - subject);
    if (members_) run.count = members_->by_subject.find(false, run.subjects()) - subject;
    return run;
}

std::uint64_t SubjectSet::position_of(std::uint64_t subject) const {
    const std::uint64_t position = catalog_->input_position(subject), word = position / kWordBits;
    if (!members_) return position;
    const std::uint64_t earlier_bits = ~(kAllBits << position % kWordBits);
    return members_->before_word[word] + std::popcount(members_->by_position.words[word] & earlier_bits);
}

std::vector<std::uint64_t> SubjectSet::in_input_order() const {
    std::vector<std::uint64_t> order;
    order.reserve(totals_.count);
    const std::uint64_t end = catalog_->totals().count;
    const auto next = [&](std::uint64_t from) {
        return members_ ? members_->by_position.find(true, {from, end}) : from;
    };
    for (std::uint64_t position = next(0); position < end; position = next(position + 1))
        if (const std::uint64_t subject = catalog_->subject_at(position); contains(subject))
            order.push_back(subject);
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
    totals_ = {};
    for_each_run([this](const LengthRun& run) { totals_.add(run); });
}

}  // namespace strandline
