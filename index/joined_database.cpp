#include "index/joined_database.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "index/format.hpp"

namespace strandline {
namespace {

// A member's subjects and input positions follow those of the members before it. So do its letters, from the
// next packing unit on.
struct Member {
    std::shared_ptr<const Database> database;
    std::uint64_t first_subject, first_letter;
};

class JoinedDatabase final : public Database {
public:
    JoinedDatabase(std::vector<std::shared_ptr<const Database>> databases, std::string title,
                   const OpenOptions& options)
        : info_{std::move(title), databases.front()->info().parse_ids} {
        for (std::shared_ptr<const Database>& database : databases) {
            const Member& member = members_.emplace_back(
                Member{std::move(database), totals_.count, in_whole_units(letter_end_)});
            totals_.add(member.database->totals());
            letter_end_ = member.first_letter + member.database->letter_end();
            info_.fingerprint = format::hash(
                format::bytes_of(std::array{info_.fingerprint, member.database->info().fingerprint}));
        }
        fits_in_memory_ =
            options.has_room_for(packed_bytes(letter_end_, members_.front().database->alphabet()));
    }

    [[nodiscard]] const DatabaseInfo& info() const override { return info_; }
    [[nodiscard]] Alphabet alphabet() const override { return members_.front().database->alphabet(); }
    [[nodiscard]] SubjectTotals totals() const override { return totals_; }
    [[nodiscard]] std::uint64_t letter_end() const override { return letter_end_; }
    [[nodiscard]] bool fits_in_memory() const override { return fits_in_memory_; }

    [[nodiscard]] LengthRun run_from(std::uint64_t subject) const override {
        const Member& member = owner_of(subject);
        const LengthRun run = member.database->run_from(subject - member.first_subject);
        return {subject, member.first_letter + run.first_letter, run.count, run.length};
    }

    [[nodiscard]] std::string title(std::uint64_t subject) const override {
        const Member& member = owner_of(subject);
        return member.database->title(subject - member.first_subject);
    }

    [[nodiscard]] std::uint64_t input_position(std::uint64_t subject) const override {
        const Member& member = owner_of(subject);
        return member.first_subject + member.database->input_position(subject - member.first_subject);
    }

    [[nodiscard]] std::uint64_t subject_at(std::uint64_t position) const override {
        const Member& member = owner_of(position);
        return member.first_subject + member.database->subject_at(position - member.first_subject);
    }

    [[nodiscard]] IdMatch match(std::string_view id) const override {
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

    void read(Range letters, Letter* out) const override {
        std::fill_n(out, letters.size(), 0);  // For the letters between members.
        for_each_share(letters, [&](const Member& member, Range own) {
            member.database->read(own, out + (member.first_letter + own.begin - letters.begin));
        });
    }

    void read_packed(Range letters, std::byte* out) const override {
        std::byte* written = out;
        for_each_share(letters, [&](const Member& member, Range own) {
            std::byte* place =
                out + packed_bytes(member.first_letter + own.begin - letters.begin, alphabet());
            std::fill(written, place, std::byte{0});
            member.database->read_packed(own, place);
            written = place + packed_bytes(own.size(), alphabet());
        });
        std::fill(written, out + packed_bytes(letters.size(), alphabet()), std::byte{0});
    }

    [[nodiscard]] std::vector<AmbiguityRun> ambiguities(Range letters) const override {
        std::vector<AmbiguityRun> runs;
        for_each_share(letters, [&](const Member& member, Range own) {
            for (const AmbiguityRun& run : member.database->ambiguities(own))
                runs.push_back({member.first_letter + run.first_letter, run.length, run.letter});
        });
        return runs;
    }

    [[nodiscard]] std::vector<Interval> lowercase(Range letters) const override {
        std::vector<Interval> intervals;
        for_each_share(letters,
                       [&](const Member& member, Range own) { intervals = member.database->lowercase(own); });
        return intervals;
    }

    void prefetch(Range letters) const override {
        for_each_share(letters, [](const Member& member, Range own) { member.database->prefetch(own); });
    }

private:
    // Of a subject or an input position.
    [[nodiscard]] const Member& owner_of(std::uint64_t number) const {
        return *std::prev(std::ranges::upper_bound(members_, number, {}, &Member::first_subject));
    }

    // Calls visit(member, own) for each member that has some of the letters, which `own` numbers as it does.
    template <class Visitor>
    void for_each_share(Range letters, Visitor visit) const {
        auto member = std::prev(std::ranges::upper_bound(members_, letters.begin, {}, &Member::first_letter));
        for (; member != members_.end() && member->first_letter < letters.end; ++member) {
            const Range own{std::max(letters.begin, member->first_letter) - member->first_letter,
                            std::min(letters.end - member->first_letter, member->database->letter_end())};
            if (own.begin < own.end) visit(*member, own);
        }
    }

    std::vector<Member> members_;
    DatabaseInfo info_;
    SubjectTotals totals_;
    std::uint64_t letter_end_ = 0;
    bool fits_in_memory_ = true;
};

}  // namespace

std::unique_ptr<Database> join_databases(std::vector<std::shared_ptr<const Database>> members,
                                         std::string title, const OpenOptions& options) {
    return std::make_unique<JoinedDatabase>(std::move(members), std::move(title), options);
}

}  // namespace strandline
