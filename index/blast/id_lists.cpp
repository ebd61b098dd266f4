#include "index/blast/id_lists.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <optional>

#include "sequence/input/lines.hpp"
#include "sequence/taxon_link.hpp"
#include "support/big_endian.hpp"
#include "support/words.hpp"

namespace strandline::blast {
namespace {

class ListParser {
public:
    ListParser(std::string_view bytes, ListKind kind, const std::string& path, Fault fault)
        : rest_(bytes), kind_(kind), path_(path), fault_(fault) {}

    std::vector<std::string> parse() && {
        if (kind_ == ListKind::ids && rest_.starts_with('\0'))
            read_binary_ids();
        else if (kind_ != ListKind::ids && rest_.starts_with("\xff\xff"))
            read_binary_numbers();
        else
            read_text();
        return std::move(ids_);
    }

private:
    // A zero byte, the file's size and the number of IDs (8 bytes each), a title and a date (after lengths of
    // 4 bytes and 1), the letters of a database (8 bytes) and, unless they are 0, its date and volumes (1 and
    // 4 again). Each ID then follows a length of one byte, or 255 and a length of 4 bytes.
    void read_binary_ids() {
        const std::uint64_t size = rest_.size();
        take(1);
        if (little_endian(8) != size) damaged();
        const std::uint64_t count = little_endian(8);
        take(little_endian(4));
        take(little_endian(1));
        if (little_endian(8) != 0) {
            take(little_endian(1));
            take(little_endian(4));
        }
        while (ids_.size() < count) {
            const std::uint64_t length = little_endian(1);
            ids_.emplace_back(take(length == 255 ? little_endian(4) : length));
        }
    }

    // A mark, whose lowest bit is clear if the numbers have 8 bytes and not 4, then their count.
    void read_binary_numbers() {
        const std::size_t width = big_endian(take(4)) % 2 == 0 ? 8 : 4;
        const std::uint64_t count = big_endian(take(4));
        if (count * width != rest_.size()) damaged();
        while (!rest_.empty()) add_number(big_endian<std::uint64_t>(take(width)));
    }

    // Words, of which one that begins with '#' begins a comment.
    void read_text() {
        std::uint64_t line = 0;
        input::for_each_line(rest_, path_, fault_, [&](std::string_view text) {
            ++line;
            for (const std::string& word : split(text, " \t>")) {
                if (word.starts_with('#')) break;
                add_word(word, line);
            }
        });
    }

    void add_word(const std::string& word, std::uint64_t line) {
        if (kind_ == ListKind::ids) return ids_.push_back(word);
        const std::optional<std::uint64_t> number = parse_number<std::uint64_t>(word);
        if (!number) throw Error(fault_, fmt::format("{}:{}: this list may hold only numbers", path_, line));
        if (kind_ == ListKind::taxa && *number > kMaxTaxon)
            throw Error(fault_, fmt::format("{}:{}: {} is too large for a taxon", path_, line, word));
        add_number(*number);
    }

    void add_number(std::uint64_t number) {
        if (kind_ == ListKind::taxa && number > kMaxTaxon) damaged();
        const char* const tag = kind_ == ListKind::gis ? "gi|" : kind_ == ListKind::traces ? "gnl|ti|" : "";
        ids_.push_back(tag + std::to_string(number));
    }

    [[noreturn]] void damaged() const { throw Error(fault_, path_ + ": the binary list of IDs is damaged"); }

    std::string_view take(std::uint64_t bytes) {
        if (bytes > rest_.size()) damaged();
        const std::string_view taken = rest_.substr(0, bytes);
        rest_.remove_prefix(bytes);
        return taken;
    }

    std::uint64_t little_endian(std::size_t bytes) {
        std::uint64_t value = 0;
        std::memcpy(&value, take(bytes).data(), bytes);
        return value;
    }

    std::string_view rest_;
    ListKind kind_;
    const std::string& path_;
    Fault fault_;
    std::vector<std::string> ids_;
};

}  // namespace

std::vector<std::string> parse_id_list(std::string_view bytes, ListKind kind, const std::string& path,
                                       Fault fault) {
    return ListParser(bytes, kind, path, fault).parse();
}

}  // namespace strandline::blast
