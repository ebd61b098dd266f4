#include "index/blast/ids/isam.hpp"

#include <algorithm>

#include "support/big_endian.hpp"
#include "support/words.hpp"

namespace strandline::blast {
namespace {

constexpr std::uint64_t kIsamHeadBytes = 36, kLongestIsamLine = 4096, kMostPairsInPage = 4096;
constexpr std::uint32_t kShortNumbers = 0, kStrings = 2, kLongNumbers = 5;
constexpr char kEndOfKey = '\x02';

// The last place whose key is below the wanted one, or else the first. The wanted key may begin there, even
// if the next page starts with it.
template <class IsBelow>
std::uint64_t last_below(std::uint64_t count, IsBelow is_below) {
    std::uint64_t low = 0;
    for (std::uint64_t high = count; high - low > 1;) {
        const std::uint64_t middle = (low + high) / 2;
        (is_below(middle) ? low : high) = middle;
    }
    return low;
}

}  // namespace

IsamFiles::IsamFiles(const std::string& stem, std::uint32_t sequence_count, BlockCache& cache)
    : index_(stem + 'i', cache), data_(stem + 'd', cache), sequence_count_(sequence_count) {
    kind_ = index_number(4);
    pairs_ = index_number(12);
    pages_ = index_number(16);
    pairs_in_page_ = index_number(20);
    if (index_number(0) != 1 || pairs_in_page_ == 0 || pairs_in_page_ > kMostPairsInPage ||
        pages_ != (std::uint64_t{pairs_} + pairs_in_page_ - 1) / pairs_in_page_)
        index_.damaged("it does not begin as an ISAM index does");
    if (index_number(8) != data_.size())
        data_.damaged("its size is not the one in " + index_.path() + "; is the file truncated?");
}

std::uint32_t IsamFiles::index_number(std::uint64_t offset) const {
    return big_endian(index_.read(offset, 4));
}

std::uint32_t IsamFiles::checked_sequence(std::uint64_t number) const {
    if (number >= sequence_count_) data_.damaged("it names a sequence that the volume does not have");
    return number;
}

void IsamFiles::page_differs_from_sample() const {
    data_.damaged("a page is not the one that " + index_.path() + " describes");
}

// Pairs have one size, and the index file repeats the first of each page.
NumericIsam::NumericIsam(const std::string& stem, std::uint32_t sequence_count, BlockCache& cache)
    : IsamFiles(stem, sequence_count, cache), key_bytes_(kind_ == kLongNumbers ? 8 : 4) {
    if (kind_ != kShortNumbers && kind_ != kLongNumbers) index_.damaged("it is not an index of numbers");
    if (data_.size() != pairs_ * (key_bytes_ + 4) ||
        index_.size() < kIsamHeadBytes + pages_ * (key_bytes_ + 4))
        index_.damaged("its size does not fit its number of IDs; is the file truncated?");
}

std::uint64_t NumericIsam::sample(std::uint64_t page) const {
    return big_endian<std::uint64_t>(index_.read(kIsamHeadBytes + page * (key_bytes_ + 4), key_bytes_));
}

std::vector<std::uint32_t> NumericIsam::find(std::uint64_t key) const {
    const std::size_t pair_bytes = key_bytes_ + 4;
    std::vector<std::uint32_t> sequences;
    for (std::uint64_t page = last_below(pages_, [&](std::uint64_t i) { return sample(i) < key; });
         page < pages_; ++page) {
        const std::uint64_t first = page * pairs_in_page_,
                            count = std::min<std::uint64_t>(pairs_in_page_, pairs_ - first);
        const std::string bytes = data_.read(first * pair_bytes, count * pair_bytes);
        const auto field = [&](std::uint64_t i, std::size_t offset, std::size_t size) {
            return big_endian<std::uint64_t>(std::string_view(bytes).substr(i * pair_bytes + offset, size));
        };
        const auto key_at = [&](std::uint64_t i) { return field(i, 0, key_bytes_); };
        if (key_at(0) != sample(page)) page_differs_from_sample();
        for (std::uint64_t i = last_below(count, [&](std::uint64_t j) { return key_at(j) < key; }); i < count;
             ++i) {
            if (key_at(i) > key) return sequences;
            if (key_at(i) == key) sequences.push_back(checked_sequence(field(i, key_bytes_, 4)));
        }
    }
    return sequences;
}

// A pair is a line of text. The index file has the offsets of the pages, those of its own copies of their
// first lines, and these copies. Each table of offsets has one more for the end.
StringIsam::StringIsam(const std::string& stem, std::uint32_t sequence_count, BlockCache& cache)
    : IsamFiles(stem, sequence_count, cache) {
    if (kind_ != kStrings) index_.damaged("it is not an index of names");
    if (index_number(kIsamHeadBytes + 4 * std::uint64_t{pages_}) != data_.size())
        index_.damaged("its pages do not end where " + data_.path() + " does");
}

std::string StringIsam::sample(std::uint64_t page) const {
    const std::uint64_t at = kIsamHeadBytes + 4 * (pages_ + page + 1);
    // The legacy formatdb wrote the last offset in the machine's byte order.
    const std::uint64_t begin = index_number(at),
                        end = page + 1 < pages_ ? index_number(at + 4) : index_.size();
    if (begin >= end || end - begin > kLongestIsamLine) index_.damaged("its offsets are out of order");
    std::string line = index_.read(begin, end - begin);
    if (line.back() != '\0') index_.damaged("a key has no end; is the file truncated?");
    line.resize(std::min(line.find(kEndOfKey), line.size() - 1));
    return line;
}

std::string StringIsam::read_page(std::uint64_t page) const {
    const std::uint64_t begin = index_number(kIsamHeadBytes + 4 * page),
                        end = index_number(kIsamHeadBytes + 4 * page + 4);
    if (begin >= end || end - begin > pairs_in_page_ * kLongestIsamLine)
        index_.damaged("its offsets are out of order");
    std::string lines = data_.read(begin, end - begin);
    if (!lines.starts_with(sample(page) + kEndOfKey) || lines.back() != '\n') page_differs_from_sample();
    return lines;
}

std::vector<std::uint32_t> StringIsam::find(std::string_view key) const {
    std::vector<std::uint32_t> sequences;
    for (std::uint64_t page = last_below(pages_, [&](std::uint64_t i) { return sample(i) < key; });
         page < pages_; ++page) {
        const std::string lines = read_page(page);
        for (std::string_view rest = lines; !rest.empty();) {
            const std::string_view line = rest.substr(0, rest.find('\n'));
            rest.remove_prefix(line.size() + 1);
            const std::size_t key_end = line.find(kEndOfKey);
            if (key_end == std::string_view::npos) data_.damaged("a line is not a key and a number");
            const int order = line.substr(0, key_end).compare(key);
            if (order > 0) return sequences;
            if (order < 0) continue;
            const auto number = parse_number<std::uint32_t>(line.substr(key_end + 1));
            sequences.push_back(checked_sequence(number.value_or(sequence_count_)));
        }
    }
    return sequences;
}

}  // namespace strandline::blast
