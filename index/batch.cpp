#include "index/batch.hpp"

#include <algorithm>
#include <utility>

#include "index/packing.hpp"
#include "scan/chunk_source.hpp"

namespace strandline {
namespace {

// Packs sequences end to end.
class LetterPacker {
public:
    LetterPacker(Alphabet alphabet, Spool& out) : alphabet_(alphabet), out_(out) {}

    void add(Letters letters) {
        while (!letters.empty()) {
            const std::size_t count = std::min(letters.size(), staged_.size() - staged_count_);
            std::copy_n(letters.data(), count, staged_.data() + staged_count_);
            letters = letters.subspan(count);
            staged_count_ += count;
            if (staged_count_ == staged_.size()) flush();
        }
    }

    // Pads to whole words.
    void flush() {
        const std::size_t padded = (staged_count_ + 63) / 64 * 64;
        std::fill(staged_.data() + staged_count_, staged_.data() + padded, 0);
        pack_groups(staged_.data(), padded / kGroupLetters, alphabet_, packed_.data());
        out_.write({reinterpret_cast<const char*>(packed_.data()), packed_bytes(padded, alphabet_)});
        staged_count_ = 0;
    }

private:
    static constexpr std::size_t kStagedLetters = 16 << 10;

    Alphabet alphabet_;
    Spool& out_;
    std::array<Letter, kStagedLetters> staged_;
    std::array<std::byte, packed_bytes(kStagedLetters, Alphabet::protein) + kPackingSlack> packed_;
    std::size_t staged_count_ = 0;
};

// The position of the first ambiguous base from `from` on, or the size.
std::size_t find_ambiguous(Letters bases, std::size_t from) {
    for (std::uint64_t word = 0; from + sizeof word <= bases.size(); from += sizeof word) {
        std::memcpy(&word, &bases[from], sizeof word);
        if (word & 0xfcfc'fcfc'fcfc'fcfc) break;
    }
    while (from < bases.size() && bases[from] < kPlainBases) ++from;
    return from;
}

void write_ambiguities(Letters bases, std::uint64_t first_letter, Spool& out) {
    for (std::size_t begin = 0, end = 0; (begin = find_ambiguous(bases, end)) < bases.size();) {
        for (end = begin; end < bases.size() && bases[end] == bases[begin];) ++end;
        out.put(format::Stretch{first_letter + begin, end - begin, bases[begin]});
    }
}

}  // namespace

std::size_t IntakeBatch::bytes_for(const Sequence& sequence) {
    constexpr std::size_t kForSorting = 32;
    return sequence.letters.size() + sequence.title.size() + sequence.lowercase.size() * sizeof(Interval) +
           sizeof(Member) + kForSorting;
}

void IntakeBatch::clear(std::size_t keep_bytes) {
    members_.clear();
    letters_.clear();
    titles_.clear();
    lowercase_.clear();
    if (bytes_ > keep_bytes) {
        letters_.shrink_to_fit();
        titles_.shrink_to_fit();
        lowercase_.shrink_to_fit();
    }
    bytes_ = 0;
}

void IntakeBatch::add(Sequence& sequence, std::uint64_t position) {
    if (members_.empty()) first_position_ = position;
    bytes_ += bytes_for(sequence);
    titles_ += sequence.title;
    lowercase_.insert(lowercase_.end(), sequence.lowercase.begin(), sequence.lowercase.end());
    members_.push_back({letters_.size(), titles_.size(), lowercase_.size(),
                        static_cast<std::uint32_t>(sequence.letters.size())});
    if (letters_.empty() && sequence.letters.size() > letters_.capacity())
        letters_.swap(sequence.letters);
    else
        letters_.insert(letters_.end(), sequence.letters.begin(), sequence.letters.end());
}

std::vector<std::uint32_t> IntakeBatch::longest_first() const {
    std::vector<std::uint64_t> keys(members_.size());
    for (std::size_t i = 0; i < keys.size(); ++i) keys[i] = std::uint64_t{~members_[i].length} << 32 | i;
    std::ranges::sort(keys);
    return {keys.begin(), keys.end()};
}

void IntakeBatch::write_keys(const IdKeys& id_keys, Spool& out) const {
    std::vector<HashedKey> keys;
    keys.reserve(members_.size());
    std::uint64_t position = first_position_, title_begin = 0;
    for (const Member& member : members_) {
        const std::string_view title = titles().substr(title_begin, member.title_end - title_begin);
        std::uint64_t alias = 0;
        for (const std::string& key : id_keys.of_title(title))
            keys.push_back({id_keys.stored_hash(key), position | std::exchange(alias, HashedKey::kAlias)});
        title_begin = member.title_end;
        ++position;
    }
    std::sort(keys.begin(), keys.end());
    out.write({reinterpret_cast<const char*>(keys.data()), keys.size() * sizeof(HashedKey)});
}

void IntakeBatch::sort_into(SortedRun& run, Alphabet alphabet, bool parse_ids) const {
    LetterPacker packer(alphabet, run.letters);
    const std::vector<std::uint32_t> order = longest_first();
    std::uint64_t first_letter = 0, same_length = 0;
    for (std::size_t rank = 0; rank < order.size(); ++rank) {
        const std::uint32_t index = order[rank];
        const Member& member = members_[index];
        const Letters letters = Letters(letters_).subspan(member.first_letter, member.length);
        packer.add(letters);
        if (alphabet == Alphabet::dna) write_ambiguities(letters, first_letter, run.ambiguities);
        for (std::size_t i = index > 0 ? members_[index - 1].lowercase_end : 0; i < member.lowercase_end; ++i)
            run.lowercase.put(format::Stretch{first_letter + lowercase_[i].begin, lowercase_[i].size(), 0});
        run.positions.put(format::U40(first_position_ + index));
        first_letter += member.length;
        ++same_length;
        if (rank + 1 == order.size() || members_[order[rank + 1]].length != member.length)
            run.lengths.put(format::LengthCount{member.length, std::exchange(same_length, 0)});
    }
    packer.flush();
    write_keys({alphabet, parse_ids}, run.keys);
    run.finish();
}

}  // namespace strandline
