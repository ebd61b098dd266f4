#include "index/database_file.hpp"

#include <algorithm>
#include <fstream>

#include "index/container_reader.hpp"
#include "index/id_keys.hpp"
#include "index/packing.hpp"
#include "index/stretch_table.hpp"
#include "index/taxon_sections.hpp"
#include "support/paths.hpp"

namespace strandline {
namespace {

using format::Section;

std::vector<LengthRun> read_lengths(const ContainerReader& file) {
    std::vector<LengthRun> runs;
    Table<format::LengthCount>(file, Section::lengths).for_each([&](const format::LengthCount& run) {
        const LengthRun before = runs.empty() ? LengthRun{} : runs.back();
        const std::uint64_t room = format::max_letter_count(file.version()) - before.letters().end;
        if (run.length == 0 || run.count == 0 || (!runs.empty() && run.length >= before.length) ||
            run.count > room / run.length)
            file.damaged("its sequence lengths make no sense");
        runs.push_back(
            {before.subjects().end, before.letters().end, run.count, static_cast<std::uint32_t>(run.length)});
    });
    return runs;
}

SubjectTotals totals_of(std::span<const LengthRun> runs) {
    SubjectTotals totals;
    for (const LengthRun& run : runs) totals.add(run);
    return totals;
}

// Nothing in the file is trusted: a checksum shows that bytes are as written, not that they make sense.
class StoredDatabase final : public DatabaseFile {
public:
    StoredDatabase(std::unique_ptr<RandomAccessBytes> source, std::string name, const OpenOptions& options)
        : file_(std::move(source), std::move(name), options.cache_bytes()) {
        read_summary();
        const std::uint64_t bytes = file_.size(Section::letters);
        if (bytes != packed_bytes(totals_.letters, alphabet_) || positions_.size() != totals_.count ||
            entries_.size() != totals_.count ||
            (alphabet_ == Alphabet::protein && file_.size(Section::ambiguities) > 0))
            file_.damaged("its sections do not agree in size");
        fits_in_memory_ = options.has_room_for(bytes);
    }

    [[nodiscard]] const DatabaseInfo& info() const override { return info_; }
    [[nodiscard]] std::uint64_t fingerprint() const override { return file_.fingerprint(); }
    [[nodiscard]] std::uint32_t format_version() const override { return file_.version(); }
    [[nodiscard]] std::uint64_t file_bytes() const override { return file_.file_bytes(); }
    [[nodiscard]] Alphabet alphabet() const override { return alphabet_; }
    [[nodiscard]] SubjectTotals totals() const override { return totals_; }
    [[nodiscard]] std::uint64_t letter_end() const override { return totals_.letters; }
    [[nodiscard]] bool fits_in_memory() const override { return fits_in_memory_; }

    [[nodiscard]] LengthRun run_from(std::uint64_t subject) const override {
        if (subject >= totals_.count) throw std::out_of_range("no such subject");
        const LengthRun& run =
            *std::prev(std::ranges::upper_bound(runs_, subject, {}, &LengthRun::first_subject));
        const std::uint64_t before = subject - run.first_subject;
        return {subject, run.first_letter + before * run.length, run.count - before, run.length};
    }

    void read(Range letters, Letter* out) const override {
        constexpr std::uint64_t kStep = 256 << 10;
        const auto packed = std::make_unique_for_overwrite<std::byte[]>(
            packed_bytes(std::min(kStep, letters.size()) + 2 * kGroupLetters, alphabet_) + kPackingSlack);
        for (std::uint64_t begin = letters.begin; begin < letters.end; begin += kStep)
            unpack({begin, std::min(letters.end, begin + kStep)}, packed.get(),
                   out + (begin - letters.begin));
        for (const AmbiguityRun& run : ambiguities(letters))
            std::fill_n(out + (run.first_letter - letters.begin), run.length, run.letter);
    }

    void read_packed(Range letters, std::byte* out) const override {
        file_.read(Section::letters, packed_bytes(letters.begin, alphabet_),
                   packed_bytes(letters.size(), alphabet_), out);
    }

    void prefetch(Range letters) const override {
        const std::uint64_t begin = packed_bytes(std::min(letters.begin, totals_.letters), alphabet_);
        file_.prefetch(Section::letters, begin,
                       packed_bytes(std::min(letters.end, totals_.letters), alphabet_) - begin);
    }

    [[nodiscard]] std::vector<AmbiguityRun> ambiguities(Range letters) const override {
        return ambiguities_.within(letters);
    }

    [[nodiscard]] std::vector<Interval> lowercase(Range letters) const override {
        std::vector<Interval> intervals;
        for (const AmbiguityRun& run : lowercase_.within(letters)) {
            const auto begin = static_cast<std::uint32_t>(run.first_letter - letters.begin);
            intervals.push_back({begin, begin + run.length});
        }
        return intervals;
    }

    [[nodiscard]] std::string title(std::uint64_t subject) const override {
        return title_at(input_position(subject));
    }

    [[nodiscard]] SubjectHeaders headers(std::uint64_t subject) const override {
        const std::uint64_t position = input_position(subject);
        return {title_at(position), taxa_.links_at(position)};
    }

    [[nodiscard]] bool has_taxa() const override { return taxa_.has_taxa(); }
    [[nodiscard]] const Taxonomy& taxonomy() const override { return taxa_.taxonomy(); }

    void for_each_taxon(const TaxonVisitor& visit) const override {
        has_taxa() ? taxa_.for_each_taxon(visit) : SubjectCatalog::for_each_taxon(visit);
    }

    [[nodiscard]] std::uint64_t input_position(std::uint64_t subject) const override {
        return checked_number(positions_[subject]);
    }

    [[nodiscard]] std::uint64_t subject_at(std::uint64_t position) const override {
        return checked_number(entries_[position].subject);
    }

    [[nodiscard]] IdMatch match(std::string_view id) const override {
        const IdKeys id_keys{alphabet_, info_.parse_ids};
        return match_by_keys(*this, id_keys, id, [&](std::string_view key) {
            std::vector<std::uint64_t> subjects = positions_under(id_keys.stored_hash(key));
            for (std::uint64_t& subject : subjects) subject = subject_at(subject);
            return subjects;
        });
    }

    void verify(ThreadPool& pool) const override {
        file_.verify(pool);
        const std::array<std::function<void()>, 5> checks = {
            [&] { verify_order(); }, [&] { verify_ids(); }, [&] { ambiguities_.verify(); },
            [&] { lowercase_.verify(); }, [&] { taxa_.verify(); }};
        pool.for_each(checks.size(), [&](std::size_t i) { checks[i](); });
    }

private:
    void read_summary() {
        format::Summary summary{};
        file_.read(Section::summary, 0, sizeof summary, &summary);
        if (summary.alphabet > 1 || summary.parse_ids > 1) file_.damaged("its summary makes no sense");
        alphabet_ = static_cast<Alphabet>(summary.alphabet);
        info_ = {std::string(file_.size(Section::summary) - sizeof summary, ' '), summary.parse_ids == 1,
                 taxa_.taxonomy().traits().has_own_numbers};
        file_.read(Section::summary, sizeof summary, info_.title.size(), info_.title.data());
    }

    // `packed` has room for all the groups that the letters touch.
    void unpack(Range letters, std::byte* packed, Letter* out) const {
        const std::uint64_t first = letters.begin - letters.begin % kGroupLetters;
        const std::uint64_t bytes = packed_bytes(letters.end - first, alphabet_);
        read_packed({first, letters.end}, packed);
        std::fill_n(packed + bytes, kPackingSlack, std::byte{0});
        while (letters.size() > 0) {
            const std::uint64_t skip = letters.begin % kGroupLetters;
            const std::byte* group = packed + packed_bytes(letters.begin - skip - first, alphabet_);
            std::uint64_t count = letters.size() - letters.size() % kGroupLetters;
            if (skip == 0 && count > 0) {
                unpack_groups(group, count / kGroupLetters, alphabet_, out);
            } else {
                std::array<Letter, kGroupLetters> edge{};
                unpack_groups(group, 1, alphabet_, edge.data());
                count = std::min(letters.size(), kGroupLetters - skip);
                std::copy_n(edge.data() + skip, count, out);
            }
            out += count;
            letters.begin += count;
        }
    }

    // Of a subject or an input position.
    [[nodiscard]] std::uint64_t checked_number(std::uint64_t number) const {
        if (number >= totals_.count) file_.damaged("it refers to a sequence that it does not hold");
        return number;
    }

    void check_title(Range bytes) const {
        if (bytes.begin > bytes.end || bytes.end > file_.size(Section::titles))
            file_.damaged("a title is out of place");
    }

    [[nodiscard]] std::string title_at(std::uint64_t position) const {
        const Range bytes{position > 0 ? std::uint64_t{entries_[position - 1].title_end} : 0,
                          entries_[position].title_end};
        check_title(bytes);
        std::string title(bytes.size(), ' ');
        file_.look_up(Section::titles, bytes.begin, title.size(), title.data());
        return title;
    }

    // The input positions, ascending, of the sequences that have a key with this one's hash.
    [[nodiscard]] std::vector<std::uint64_t> positions_under(std::uint64_t key_hash) const {
        const std::uint64_t mask = format::position_mask(totals_.count), hash = key_hash & ~mask;
        std::vector<std::uint64_t> positions;
        for (std::uint64_t index =
                 ids_.partition_point([&](std::uint64_t element) { return element < hash; });
             index < ids_.size() && (ids_[index] & ~mask) == hash; ++index)
            positions.push_back(checked_number(ids_[index] & mask));
        std::ranges::sort(positions);
        positions.erase(std::unique(positions.begin(), positions.end()), positions.end());
        return positions;
    }

    // Positions and entries must be inverse permutations. Sums of hashed pairs show that in two passes.
    void verify_order() const {
        const auto pair_hash = [](std::uint64_t subject, std::uint64_t position) {
            return format::hash(format::bytes_of(std::array{subject, position}));
        };
        std::uint64_t difference = 0, subject = 0, position = 0, title_end = 0;
        positions_.for_each(
            [&](std::uint64_t stored) { difference += pair_hash(subject++, checked_number(stored)); });
        entries_.for_each([&](const format::Entry& entry) {
            difference -= pair_hash(checked_number(entry.subject), position++);
            check_title({title_end, entry.title_end});
            title_end = entry.title_end;
        });
        if (difference != 0) file_.damaged("its input positions do not agree");
    }

    void verify_ids() const {
        const std::uint64_t mask = format::position_mask(totals_.count);
        std::uint64_t hash = 0;
        ids_.for_each([&](std::uint64_t element) {
            if (element < hash || (element & mask) >= totals_.count)
                file_.damaged("its ID index makes no sense");
            hash = element & ~mask;
        });
    }

    ContainerReader file_;
    const std::vector<LengthRun> runs_ = read_lengths(file_);
    const SubjectTotals totals_ = totals_of(runs_);
    StretchTable ambiguities_{file_, Section::ambiguities, totals_.letters},
        lowercase_{file_, Section::lowercase, totals_.letters};
    Table<format::U40> positions_{file_, Section::positions};
    Table<format::Entry> entries_{file_, Section::entries};
    Table<std::uint64_t> ids_{file_, Section::ids};
    TaxonSections taxa_{file_, totals_.count};
    DatabaseInfo info_;
    Alphabet alphabet_ = Alphabet::protein;
    bool fits_in_memory_ = true;
};

}  // namespace

bool is_database_file(const std::string& path) {
    if (!is_file(path)) return false;
    std::array<char, format::kMagic.size()> start{};
    std::ifstream(path, std::ios::binary).read(start.data(), start.size());
    return start == format::kMagic;
}

std::unique_ptr<DatabaseFile> open_database_file(std::unique_ptr<RandomAccessBytes> source,
                                                 const std::string& name, const OpenOptions& options) {
    return std::make_unique<StoredDatabase>(std::move(source), name, options);
}

std::unique_ptr<DatabaseFile> open_database_file(const std::string& path, const OpenOptions& options) {
    return open_database_file(std::make_unique<RandomAccessFile>(path), path, options);
}

}  // namespace strandline
