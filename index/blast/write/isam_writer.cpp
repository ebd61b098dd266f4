#include "index/blast/write/isam_writer.hpp"

#include <vector>

#include "support/big_endian.hpp"
#include "support/letter_case.hpp"

namespace strandline::blast::writing {
namespace {

constexpr std::uint32_t kNarrowNumbers = 0, kText = 2, kWideNumbers = 5;

// Writes the data file, and knows what the head of the index file says of it.
class IsamPages {
public:
    IsamPages(OutputFile& data, std::uint32_t type) : data_(data), type_(type) {}

    [[nodiscard]] bool at_page_start() const { return records_ % records_per_page() == 0; }
    [[nodiscard]] std::uint32_t bytes() const { return bytes_; }

    void add(std::string_view record) {
        data_.write(record);
        bytes_ += record.size();
        ++records_;
    }

    [[nodiscard]] std::string index_head() const {
        const std::uint32_t version = 1, longest_line = type_ == kText ? 4096 : 0, unused = 0;
        const std::uint32_t pages = (records_ + records_per_page() - 1) / records_per_page();
        std::string head;
        for (const std::uint32_t number :
             {version, type_, bytes_, records_, pages, records_per_page(), longest_line, unused, unused})
            append_big_endian(head, number);
        return head;
    }

    void finish(OutputFile& index, std::string_view index_bytes) {
        data_.finish();
        index.write(index_bytes);
        index.finish();
    }

private:
    [[nodiscard]] std::uint32_t records_per_page() const { return type_ == kText ? 64 : 256; }

    OutputFile& data_;
    std::uint32_t type_, records_ = 0, bytes_ = 0;
};

}  // namespace

void TextIsamWriter::add(std::string_view key, std::uint32_t number) {
    line_ = key;
    for (char& c : line_) c = lower_case(c);
    line_.append("\x02").append(std::to_string(number)).append("\n");
    lines_.add(line_);
    data_bytes_ += line_.size();
}

// After its head the index has the offsets of the pages, the offsets of their first lines, and those lines.
void TextIsamWriter::write(Draft& draft, std::size_t volume, char letter) {
    if (lines_.empty()) return;
    IsamPages pages(draft.add(std::string{letter, 'd'}, volume), kText);
    std::string page_starts, samples;
    std::vector<std::uint32_t> sample_starts;
    const auto mark_page = [&] {
        append_big_endian(page_starts, pages.bytes());
        sample_starts.push_back(samples.size());
    };
    lines_.drain([&](std::string_view line) {
        if (pages.at_page_start()) {
            mark_page();
            samples.append(line).back() = '\0';
        }
        pages.add(line);
    });
    mark_page();

    std::string index = pages.index_head() + page_starts;
    const std::size_t samples_offset = index.size() + 4 * sample_starts.size();
    for (const std::uint32_t start : sample_starts)
        append_big_endian<std::uint32_t>(index, samples_offset + start);
    pages.finish(draft.add(std::string{letter, 'i'}, volume), index + samples);
}

void GiIsamWriter::add(std::uint64_t gi, std::uint32_t number) {
    std::string pair;
    append_big_endian(pair, gi);
    append_big_endian(pair, number);
    pairs_.add(pair);
    needs_64_bits_ |= gi >> 32 != 0;
}

// After its head the index has the first pair of each page, and then one with the greatest key.
void GiIsamWriter::write(Draft& draft, std::size_t volume) {
    if (pairs_.empty()) return;
    IsamPages pages(draft.add("nd", volume), needs_64_bits_ ? kWideNumbers : kNarrowNumbers);
    const std::size_t key_bytes = needs_64_bits_ ? 8 : 4;
    std::string samples;
    pairs_.drain([&](std::string_view pair) {
        pair.remove_prefix(8 - key_bytes);
        if (pages.at_page_start()) samples += pair;
        pages.add(pair);
    });
    samples.append(key_bytes, '\xff').append(4, '\0');
    pages.finish(draft.add("ni", volume), pages.index_head() + samples);
}

}  // namespace strandline::blast::writing
