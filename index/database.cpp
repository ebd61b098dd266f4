#include "index/database.hpp"

#include <algorithm>
#include <fstream>

#include "index/container_reader.hpp"
#include "index/id_keys.hpp"
#include "index/packing.hpp"
#include "support/memory.hpp"
#include "support/paths.hpp"

namespace strandline {
namespace {

using format::Section;

std::uint64_t cache_bytes(std::uint64_t memory) {
    constexpr std::uint64_t kMost = 256 << 20;
    return memory > 0 ? std::min(memory / 8, kMost) : kMost;
}

// Nothing in the file is trusted: a checksum shows that bytes are as written, not that they make sense.
class StoredDatabase final : public Database {
public:
    StoredDatabase(std::unique_ptr<RandomAccessBytes> source, std::string name, const OpenOptions& options)
        : file_(std::move(source), std::move(name), cache_bytes(options.memory)) {
        read_summary();
        read_lengths();
        const std::uint64_t bytes = file_.size(Section::letters);
        if (bytes != packed_bytes(letter_count_, alphabet_) || positions_.size() != subject_count_ ||
            entries_.size() != subject_count_ || (alphabet_ == Alphabet::protein && ambiguities_.size() > 0))
            file_.damaged("its sections do not agree in size");
        fits_in_memory_ = (options.memory == 0 || bytes <= options.memory) &&
                          (bytes <= kAlwaysFits || bytes <= available_memory());
    }

    [[nodiscard]] const DatabaseInfo& info() const override { return info_; }
    [[nodiscard]] Alphabet alphabet() const override { return alphabet_; }
    [[nodiscard]] std::uint64_t subject_count() const override { return subject_count_; }
    [[nodiscard]] std::uint64_t letter_count() const override { return letter_count_; }
    [[nodiscard]] std::span<const LengthRun> length_runs() const override { return runs_; }
    [[nodiscard]] bool fits_in_memory() const override { return fits_in_memory_; }

    [[nodiscard]] Range letters_of(std::uint64_t subject) const override {
        if (subject >= subject_count_) throw std::out_of_range("no such subject");
        const LengthRun& run =
            *std::prev(std::ranges::upper_bound(runs_, subject, {}, &LengthRun::first_subject));
        const std::uint64_t begin = run.first_letter + (subject - run.first_subject) * run.length;
        return {begin, begin + run.length};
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
        const std::uint64_t begin = packed_bytes(std::min(letters.begin, letter_count_), alphabet_);
        file_.prefetch(Section::letters, begin,
                       packed_bytes(std::min(letters.end, letter_count_), alphabet_) - begin);
    }

    [[nodiscard]] std::vector<AmbiguityRun> ambiguities(Range letters) const override {
        return stretches(ambiguities_, letters);
    }

    [[nodiscard]] std::vector<Interval> lowercase(Range letters) const override {
        std::vector<Interval> intervals;
        for (const AmbiguityRun& run : stretches(lowercase_, letters)) {
            const auto begin = static_cast<std::uint32_t>(run.first_letter - letters.begin);
            intervals.push_back({begin, begin + run.length});
        }
        return intervals;
    }

    [[nodiscard]] std::string title(std::uint64_t subject) const override {
        return title_at(input_position(subject));
    }

    [[nodiscard]] std::uint64_t input_position(std::uint64_t subject) const override {
        return checked_number(positions_[subject]);
    }

    [[nodiscard]] std::vector<std::uint64_t> input_order() const override {
        std::vector<std::uint64_t> subjects;
        subjects.reserve(subject_count_);
        entries_.for_each(
            [&](const format::Entry& entry) { subjects.push_back(checked_number(entry.subject)); });
        return subjects;
    }

    [[nodiscard]] std::vector<std::uint64_t> find(std::string_view id) const override {
        const IdKeys id_keys{alphabet_, info_.parse_ids};
        for (const std::string& key : id_keys.of_query(id)) {
            std::vector<std::uint64_t> by_main_key, by_alias;
            for (const std::uint64_t position : positions_under(key)) {
                const std::vector<std::string> keys = id_keys.of_title(title_at(position));
                if (std::ranges::count(keys, key) > 0)
                    (keys.front() == key ? by_main_key : by_alias)
                        .push_back(checked_number(entries_[position].subject));
            }
            if (!by_main_key.empty()) return by_main_key;
            if (!by_alias.empty()) return by_alias;
        }
        return {};
    }

    void verify(ThreadPool& pool) const override {
        file_.verify(pool);
        const std::array<std::function<void()>, 4> checks = {[&] { verify_order(); }, [&] { verify_ids(); },
                                                             [&] { verify_stretches(ambiguities_); },
                                                             [&] { verify_stretches(lowercase_); }};
        pool.for_each(checks.size(), [&](std::size_t i) { checks[i](); });
    }

private:
    using Stretches = Table<format::Stretch>;
    static constexpr std::uint64_t kAlwaysFits = 1 << 20;  // Not worth asking the system.

    void read_summary() {
        format::Summary summary{};
        file_.read(Section::summary, 0, sizeof summary, &summary);
        if (summary.alphabet > 1 || summary.parse_ids > 1) file_.damaged("its summary makes no sense");
        alphabet_ = static_cast<Alphabet>(summary.alphabet);
        info_ = {format::kVersion, std::string(file_.size(Section::summary) - sizeof summary, ' '),
                 summary.parse_ids == 1, file_.file_bytes(), file_.fingerprint()};
        file_.read(Section::summary, sizeof summary, info_.title.size(), info_.title.data());
    }

    void read_lengths() {
        Table<format::LengthCount>(file_, Section::lengths).for_each([&](const format::LengthCount& run) {
            if (run.length == 0 || run.count == 0 || (!runs_.empty() && run.length >= runs_.back().length) ||
                run.count > (format::kMaxLetterCount - letter_count_) / run.length)
                file_.damaged("its sequence lengths make no sense");
            runs_.push_back(
                {subject_count_, letter_count_, run.count, static_cast<std::uint32_t>(run.length)});
            subject_count_ += run.count;
            letter_count_ += run.count * run.length;
        });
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

    // Returns its letters, which may not begin before `earliest`.
    Range check_stretch(const Stretches& table, const format::Stretch& stretch,
                        std::uint64_t earliest) const {
        const Range letters{stretch.first_letter, stretch.first_letter + stretch.length};
        const bool letter_fits = &table == &lowercase_
                                     ? stretch.letter == 0
                                     : stretch.letter >= kPlainBases && stretch.letter <= kAnyBase;
        if (!letter_fits || letters.begin < earliest || letters.size() == 0 || letters.end > letter_count_)
            file_.damaged("a run of ambiguous or lower-case letters makes no sense");
        return letters;
    }

    // Those that meet `letters`, cut to fit.
    [[nodiscard]] std::vector<AmbiguityRun> stretches(const Stretches& table, Range letters) const {
        std::vector<AmbiguityRun> found;
        std::uint64_t index = table.partition_point([&](const format::Stretch& stretch) {
            return stretch.first_letter + stretch.length <= letters.begin;
        });
        for (Range whole; index < table.size(); ++index) {
            const format::Stretch stretch = table[index];
            whole = check_stretch(table, stretch, whole.end);
            const Range cut{std::max(whole.begin, letters.begin), std::min(whole.end, letters.end)};
            if (cut.begin >= cut.end) break;
            found.push_back({cut.begin, static_cast<std::uint32_t>(cut.size()), stretch.letter});
        }
        return found;
    }

    // Of a subject or an input position.
    [[nodiscard]] std::uint64_t checked_number(std::uint64_t number) const {
        if (number >= subject_count_) file_.damaged("it refers to a sequence that it does not hold");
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
    [[nodiscard]] std::vector<std::uint64_t> positions_under(std::string_view key) const {
        const std::uint64_t mask = format::position_mask(subject_count_), hash = format::hash(key) & ~mask;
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
        const std::uint64_t mask = format::position_mask(subject_count_);
        std::uint64_t hash = 0;
        ids_.for_each([&](std::uint64_t element) {
            if (element < hash || (element & mask) >= subject_count_)
                file_.damaged("its ID index makes no sense");
            hash = element & ~mask;
        });
    }

    void verify_stretches(const Stretches& table) const {
        Range last;
        table.for_each(
            [&](const format::Stretch& stretch) { last = check_stretch(table, stretch, last.end); });
    }

    ContainerReader file_;
    Stretches ambiguities_{file_, Section::ambiguities}, lowercase_{file_, Section::lowercase};
    Table<format::U40> positions_{file_, Section::positions};
    Table<format::Entry> entries_{file_, Section::entries};
    Table<std::uint64_t> ids_{file_, Section::ids};
    DatabaseInfo info_;
    Alphabet alphabet_ = Alphabet::protein;
    std::vector<LengthRun> runs_;
    std::uint64_t subject_count_ = 0, letter_count_ = 0;
    bool fits_in_memory_ = true;
};

}  // namespace

bool is_database_file(const std::string& path) {
    if (!is_file(path)) return false;
    std::array<char, format::kMagic.size()> start{};
    std::ifstream(path, std::ios::binary).read(start.data(), start.size());
    return start == format::kMagic;
}

std::unique_ptr<Database> open_database(std::unique_ptr<RandomAccessBytes> source, const std::string& name,
                                        const OpenOptions& options) {
    return std::make_unique<StoredDatabase>(std::move(source), name, options);
}

std::unique_ptr<Database> open_database(const std::string& path, const OpenOptions& options) {
    return open_database(std::make_unique<RandomAccessFile>(path), path, options);
}

}  // namespace strandline
