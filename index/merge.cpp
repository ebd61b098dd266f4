#include "index/merge.hpp"

#include <algorithm>
#include <optional>
#include <queue>

#include "scan/chunk_source.hpp"

namespace strandline {
namespace {

constexpr std::size_t kSectionsAtOnce = 5, kSmallestBuffer = 16 << 10;

struct Step {
    std::uint32_t run, length;
    std::uint64_t count;
};

// Calls emit(record, reader's index) in the order of key_of(record), the earlier reader first on a tie.
// Records of one reader must already be in that order.
template <class Record, class KeyOf, class Emit>
void merge_records(std::vector<SpoolReader> readers, KeyOf key_of, Emit emit) {
    using Head = std::pair<std::invoke_result_t<KeyOf, Record>, std::uint32_t>;
    std::priority_queue<Head, std::vector<Head>, std::greater<>> heads;
    std::vector<Record> records(readers.size());
    const auto advance = [&](std::uint32_t index) {
        if (readers[index].done()) return;
        records[index] = readers[index].get<Record>();
        heads.emplace(key_of(records[index]), index);
    };
    for (std::uint32_t index = 0; index < readers.size(); ++index) advance(index);
    while (!heads.empty()) {
        const std::uint32_t index = heads.top().second;
        heads.pop();
        emit(records[index], index);
        advance(index);
    }
}

// Fewer than 64 bits, from the lowest on; the others are 0.
struct Bits {
    std::uint64_t value = 0;
    unsigned count = 0;

    Bits take(unsigned wanted) {
        const Bits taken{value & ((std::uint64_t{1} << wanted) - 1), wanted};
        *this = {value >> wanted, count - wanted};
        return taken;
    }
};

// Joins pieces of streams of 64-bit words, at any bit.
class BitWriter {
public:
    explicit BitWriter(const ByteSink& sink) : sink_(sink) {}

    // Moves `count` bits: first those `left` of the reader's last word, then more of its words.
    void copy(SpoolReader& reader, Bits& left, std::uint64_t count) {
        const auto first = static_cast<unsigned>(std::min<std::uint64_t>(count, left.count));
        put(left.take(first));
        for (count -= first; count >= 64;) {
            const std::string_view words =
                reader.take(8 * std::min<std::uint64_t>(count / 64, kWords - filled_));
            put_words(words.data(), words.size() / 8);
            count -= 8 * words.size();
        }
        if (count == 0) return;
        left = {reader.get<std::uint64_t>(), 64};
        put(left.take(count));
    }

    void finish() {
        if (open_.count > 0) words_[filled_++] = open_.value;
        flush();
    }

private:
    static constexpr std::size_t kWords = 2048;

    // The bits of `word` that do not fit above `shift` others. Two steps, since a shift by 64 is undefined.
    static std::uint64_t overflow(std::uint64_t word, unsigned shift) { return word >> 1 >> (63 - shift); }

    void put(Bits bits) {
        const Bits joined{open_.value | bits.value << open_.count, open_.count + bits.count};
        if (joined.count < 64) {
            open_ = joined;
            return;
        }
        words_[filled_++] = joined.value;
        open_ = {overflow(bits.value, open_.count), joined.count - 64};
        if (filled_ == kWords) flush();
    }

    void put_words(const char* bytes, std::size_t count) {
        const auto word = [bytes](std::size_t i) {
            std::uint64_t value = 0;
            std::memcpy(&value, bytes + 8 * i, 8);
            return value;
        };
        std::uint64_t* const out = words_.data() + filled_;
        const unsigned shift = open_.count;
        out[0] = open_.value | word(0) << shift;
        for (std::size_t i = 1; i < count; ++i) out[i] = overflow(word(i - 1), shift) | word(i) << shift;
        open_.value = overflow(word(count - 1), shift);
        filled_ += count;
        if (filled_ == kWords) flush();
    }

    void flush() {
        sink_({reinterpret_cast<const char*>(words_.data()), 8 * filled_});
        filled_ = 0;
    }

    const ByteSink& sink_;
    std::array<std::uint64_t, kWords> words_;
    std::size_t filled_ = 0;
    Bits open_;
};

std::unique_ptr<SortedRun> merged(Merge::Runs runs, Alphabet alphabet, std::uint64_t memory,
                                  const std::shared_ptr<Scratch>& scratch, ThreadPool& pool) {
    auto run = std::make_unique<SortedRun>(scratch);
    const Merge merge(runs, alphabet, memory, scratch, run->lengths);
    const std::array<std::function<void()>, kSectionsAtOnce> sections = {
        [&] { merge.letters([&](std::string_view bytes) { run->letters.write(bytes); }); },
        [&] { merge.keys([&](const HashedKey& key) { run->keys.put(key); }); },
        [&] { merge.positions(run->positions); },
        [&] { merge.stretches(&SortedRun::ambiguities, run->ambiguities); },
        [&] { merge.stretches(&SortedRun::lowercase, run->lowercase); }};
    pool.for_each(sections.size(), [&](std::size_t i) { sections[i](); });
    run->finish();
    return run;
}

}  // namespace

std::size_t Merge::most_runs(std::uint64_t memory) {
    return std::max<std::size_t>(2, memory / (kSectionsAtOnce * kSmallestBuffer));
}

Merge::Merge(Runs runs, Alphabet alphabet, std::uint64_t memory, const std::shared_ptr<Scratch>& scratch,
             Spool& lengths)
    : runs_(runs),
      alphabet_(alphabet),
      buffer_bytes_(std::bit_floor(std::clamp<std::size_t>(memory / (kSectionsAtOnce * runs.size() + 1),
                                                           kSmallestBuffer, kSpoolPageBytes))),
      steps_(scratch) {
    format::LengthCount total{0, 0};
    merge_records<format::LengthCount>(
        readers_of(&SortedRun::lengths), [](const format::LengthCount& group) { return ~group.length; },
        [&](const format::LengthCount& group, std::uint32_t run) {
            steps_.put(Step{run, static_cast<std::uint32_t>(group.length), group.count});
            if (total.count > 0 && group.length != total.length) lengths.put(total);
            total = {group.length,
                     group.count + (group.length == total.length ? std::uint64_t{total.count} : 0)};
        });
    if (total.count > 0) lengths.put(total);
    lengths.finish();
    steps_.finish();
}

std::vector<SpoolReader> Merge::readers_of(Spool SortedRun::*section) const {
    std::vector<SpoolReader> readers;
    readers.reserve(runs_.size());
    for (const auto& run : runs_) readers.emplace_back((*run).*section, buffer_bytes_);
    return readers;
}

void Merge::letters(const ByteSink& out) const {
    std::vector<SpoolReader> readers = readers_of(&SortedRun::letters);
    std::vector<Bits> left(readers.size());
    BitWriter writer(out);
    for (SpoolReader steps(steps_); !steps.done();) {
        const auto step = steps.get<Step>();
        writer.copy(readers[step.run], left[step.run], step.count * step.length * bits_per_letter(alphabet_));
    }
    writer.finish();
}

void Merge::positions(Spool& out) const {
    std::vector<SpoolReader> readers = readers_of(&SortedRun::positions);
    for (SpoolReader steps(steps_); !steps.done();) {
        const auto step = steps.get<Step>();
        const std::uint64_t end = out.size() + step.count * sizeof(format::U40);
        while (out.size() < end) out.write(readers[step.run].take(end - out.size()));
    }
}

void Merge::stretches(Spool SortedRun::*section, Spool& out) const {
    std::vector<SpoolReader> readers = readers_of(section);
    if (std::ranges::all_of(readers, &SpoolReader::done)) return;
    std::vector<std::optional<format::Stretch>> waiting(readers.size());
    std::vector<std::uint64_t> letters_taken(readers.size());
    std::uint64_t letters_merged = 0;
    for (SpoolReader steps(steps_); !steps.done();) {
        const auto step = steps.get<Step>();
        const std::uint64_t letters = step.count * step.length, first = letters_taken[step.run];
        for (auto& stretch = waiting[step.run]; stretch || !readers[step.run].done(); stretch.reset()) {
            if (!stretch) stretch = readers[step.run].get<format::Stretch>();
            if (stretch->first_letter >= first + letters) break;
            out.put(format::Stretch{stretch->first_letter - first + letters_merged, stretch->length,
                                    stretch->letter});
        }
        letters_taken[step.run] += letters;
        letters_merged += letters;
    }
}

void Merge::keys(const std::function<void(const HashedKey&)>& out) const {
    merge_records<HashedKey>(
        readers_of(&SortedRun::keys), [](const HashedKey& key) { return key; },
        [&](const HashedKey& key, std::uint32_t /*run*/) { out(key); });
}

void reduce_runs(SortedRuns& runs, Alphabet alphabet, std::uint64_t memory,
                 const std::shared_ptr<Scratch>& scratch, ThreadPool& pool) {
    const std::size_t most = Merge::most_runs(memory);
    for (std::size_t first = 0; runs.size() > most; ++first) {
        if (first + 1 >= runs.size()) first = 0;
        const std::size_t count = std::min({most, runs.size() - first, runs.size() - most + 1});
        runs[first] = merged(Merge::Runs(runs).subspan(first, count), alphabet, memory, scratch, pool);
        runs.erase(runs.begin() + first + 1, runs.begin() + first + count);
    }
}

}  // namespace strandline
