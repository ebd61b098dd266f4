#include "index/blast/volume.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include "index/blast/big_endian.hpp"
#include "index/blast/file_names.hpp"
#include "sequence/sequence.hpp"
#include "support/error.hpp"

namespace strandline::blast {
namespace {

// By NCBIstdaa code. Its gap, the first, becomes X.
constexpr std::array<Letter, 256> kResidues = [] {
    std::array<Letter, 256> letters{};
    letters.fill(kNotALetter);
    std::ranges::transform(std::string_view("XABCDEFGHIKLMNPQRSTVWXYZU*OJ"), letters.begin(),
                           [](char c) { return kProteinLetters.find(c); });
    return letters;
}();

// By NCBI4na code, which is the set of bases. Its gap, the empty set, becomes N.
constexpr std::array<Letter, 16> kBaseSets = [] {
    std::array<Letter, 16> letters = {kAnyBase};
    for (Letter base = 0; base <= kAnyBase; ++base) letters[base_set(base)] = base;
    return letters;
}();

// A byte holds four bases, the first in its highest bits.
constexpr std::array<std::array<Letter, 4>, 256> kFourBases = [] {
    std::array<std::array<Letter, 4>, 256> table{};
    for (unsigned byte = 0; byte < table.size(); ++byte)
        for (unsigned i = 0; i < 4; ++i) table[byte][i] = byte >> (6 - 2 * i) & 3;
    return table;
}();

// A zero byte follows the residues.
bool decode_residues(std::string_view bytes, std::vector<Letter>& letters) {
    if (!bytes.ends_with('\0')) return false;
    letters.resize(bytes.size() - 1);
    std::ranges::transform(bytes.substr(0, letters.size()), letters.begin(),
                           [](unsigned char code) { return kResidues[code]; });
    return letters.empty() || std::memchr(letters.data(), kNotALetter, letters.size()) == nullptr;
}

// The lowest two bits of the last byte count the bases in it.
bool decode_bases(std::string_view bytes, std::vector<Letter>& letters) {
    if (bytes.empty() || bytes.size() > kMaxSequenceLength / 4) return false;
    letters.resize(4 * bytes.size());
    for (std::size_t i = 0; i < bytes.size(); ++i)
        std::memcpy(&letters[4 * i], &kFourBases[static_cast<unsigned char>(bytes[i])], 4);
    letters.resize(letters.size() - 4 + (bytes.back() & 3));
    return true;
}

// A count of 32-bit words comes first, and its top bit selects the layout of the runs. Bits of letter, length
// less one, and position: 4, 4 and 24, or 4, 12 and 48.
bool apply_ambiguities(std::string_view bytes, std::vector<Letter>& letters) {
    if (bytes.empty()) return true;
    const bool wide = big_endian(bytes) >> 31 != 0;
    const std::uint64_t words = big_endian(bytes) & 0x7fff'ffff;
    if (bytes.size() != 4 + 4 * words || (wide && words % 2 != 0)) return false;
    for (bytes.remove_prefix(4); !bytes.empty(); bytes.remove_prefix(wide ? 8 : 4)) {
        const std::uint64_t word = big_endian(bytes);
        const std::uint64_t length = (wide ? word >> 16 & 0xfff : word >> 24 & 0xf) + 1;
        const std::uint64_t position =
            wide ? (word & 0xffff) << 32 | big_endian(bytes.substr(4)) : word & 0xff'ffff;
        if (position + length > letters.size()) return false;
        std::fill_n(&letters[position], length, kBaseSets[word >> 28]);
    }
    return true;
}

}  // namespace

std::string_view FileWindow::view(std::uint64_t offset, std::uint64_t bytes) {
    constexpr std::uint64_t kReadAhead = 64 << 10;
    if (offset < offset_ || offset + bytes > offset_ + bytes_.size()) {
        if (offset + bytes > file_.size())
            throw_damaged(file_.path(), "it ends too soon; is the file truncated?");
        bytes_.resize(std::min(std::max(bytes, kReadAhead), file_.size() - offset));
        file_.read(offset, bytes_.size(), bytes_.data());
        offset_ = offset;
    }
    return std::string_view(bytes_).substr(offset - offset_, bytes);
}

std::uint32_t FileWindow::number_at(std::uint64_t offset) { return big_endian(view(offset, 4)); }

Volume::Volume(const std::string& prefix, Alphabet alphabet)
    : alphabet_(alphabet),
      index_(blast_file(prefix, alphabet, "in")),
      headers_(blast_file(prefix, alphabet, "hr")),
      sequences_(blast_file(prefix, alphabet, "sq")) {
    read_index_head();
    const std::uint64_t tables = alphabet == Alphabet::protein ? 2 : 3;
    if (tables_offset_ + 4 * tables * (std::uint64_t{sequence_count_} + 1) != index_.size())
        throw_damaged(index_.path(), "its size does not fit its number of sequences; is the file truncated?");
    for (const auto& [table, file] : {std::pair{header_starts, &headers_}, {sequence_starts, &sequences_}})
        if (offset_in(table, sequence_count_) != file->size())
            throw_damaged(file->path(),
                          "its size is not the one in " + index_.path() + "; is the file truncated?");
}

void Volume::read_index_head() {
    FileWindow window(index_);
    std::uint64_t offset = 0;
    const auto take = [&](std::uint64_t bytes) {
        return window.view(std::exchange(offset, offset + bytes), bytes);
    };
    const auto take_number = [&] { return big_endian(take(4)); };
    const auto take_text = [&] {
        const std::string_view padded = take(take_number());
        return std::string(padded.substr(0, padded.find('\0')));
    };

    const std::uint32_t version = take_number();
    if (version != 4 && version != 5)
        throw Error(Fault::database, index_.path() + ": not the index of a BLAST database of version 4 or 5");
    if (take_number() != (alphabet_ == Alphabet::protein ? 1 : 0))
        throw_damaged(index_.path(), fmt::format("it is not marked as {}", name_of(alphabet_)));
    if (version == 5) take_number();  // Of the volume.
    title_ = take_text();
    if (version == 5) take_text();  // The name of the file that indexes accessions.
    date_ = take_text();
    sequence_count_ = take_number();
    std::memcpy(&letter_count_, take(8).data(), 8);  // The one number that is little-endian.
    take_number();                                   // The greatest length.
    tables_offset_ = offset;
}

std::uint32_t Volume::offset_in(Table table, std::uint64_t number) {
    return tables_[table].number_at(tables_offset_ +
                                    4 * (table * (std::uint64_t{sequence_count_} + 1) + number));
}

std::string_view Volume::slice(FileWindow& window, std::uint32_t begin, std::uint32_t end) const {
    if (begin > end) throw_damaged(index_.path(), "its offsets are out of order");
    return window.view(begin, end - begin);
}

std::vector<Defline> Volume::deflines(std::uint32_t number) {
    const std::uint32_t begin = offset_in(header_starts, number), end = offset_in(header_starts, number + 1);
    auto deflines = decode_deflines(slice(header_window_, begin, end), alphabet_);
    if (!deflines)
        throw_damaged(headers_.path(), fmt::format("the header of sequence {} is malformed", number + 1));
    return *std::move(deflines);
}

void Volume::read_letters(std::uint32_t number, std::vector<Letter>& letters) {
    const std::uint32_t begin = offset_in(sequence_starts, number),
                        end = offset_in(sequence_starts, number + 1);
    bool is_sound = false;
    if (alphabet_ == Alphabet::protein) {
        is_sound = decode_residues(slice(sequence_window_, begin, end), letters);
    } else {
        const std::uint32_t middle = offset_in(ambiguity_starts, number);
        is_sound = decode_bases(slice(sequence_window_, begin, middle), letters) &&
                   apply_ambiguities(slice(sequence_window_, middle, end), letters);
    }
    if (!is_sound) throw_damaged(sequences_.path(), fmt::format("sequence {} is malformed", number + 1));
    letters_read_ += letters.size();
}

void Volume::check_letter_count() const {
    if (letters_read_ != letter_count_)
        throw_damaged(sequences_.path(), fmt::format("it holds {} letters, but {} says {}", letters_read_,
                                                     index_.path(), letter_count_));
}

}  // namespace strandline::blast
