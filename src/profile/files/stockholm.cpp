// Stockholm, as HMMER writes it and Pfam distributes it.
#include <fmt/format.h>

#include <unordered_map>

#include "profile/files/blocks.hpp"

namespace strandline::input {
namespace {

void add_words(std::string& text, std::string_view words) {
    if (!text.empty() && !words.empty()) text += ' ';
    text += words;
}

class StockholmParser {
public:
    StockholmParser(AlignmentLines& lines, WrittenAlignment& alignment)
        : lines_(lines), alignment_(alignment), blocks_(lines, alignment.rows) {}

    // From the line after the header.
    void parse() {
        for (;;) {
            if (lines_.peek() == TextStream::kEnd)
                throw BadInput("the alignment does not end with '//'; is the file truncated?");
            std::string_view line = lines_.take();
            if (line == "//") break;
            if (starts_stockholm(line))
                throw BadInput("the alignment before this one does not end with '//'");
            const std::string_view word = take_word(line);
            if (word.starts_with('#'))
                read_markup(word, line);
            else
                blocks_.add(word, line);
        }
        blocks_.finish();
        if (!alignment_.reference.empty()) require_whole_reference();
        alignment_.title = id_.empty() ? blocks_.name(alignment_.master) : id_;
        add_words(alignment_.title, id_.empty() ? row_descriptions_[alignment_.title] : description_);
    }

private:
    void read_markup(std::string_view kind, std::string_view rest) {
        if (kind == "#=GF") {
            const std::string_view tag = take_word(rest);
            if (tag == "ID") id_ = rest;
            if (tag == "DE") keep(description_, rest);
        } else if (kind == "#=GS" && id_.empty()) {
            const std::string_view name = take_word(rest);
            if (take_word(rest) == "DE") describe_row(name, rest);
        } else if (kind == "#=GC" && take_word(rest) == "RF") {
            const bool follows_its_rows = alignment_.reference.size() < blocks_.width();
            alignment_.reference += rest;
            require_within(alignment_.reference.size(), alignment_.rows.limits().columns, "columns");
            if (follows_its_rows) require_whole_reference();
        }
    }

    // Descriptions come before the rows, so the master's cannot be told from the others yet.
    void describe_row(std::string_view name, std::string_view words) {
        alignment_.rows.count_bytes(name.size());
        keep(row_descriptions_[std::string(name)], words);
        require_within(row_descriptions_.size(), alignment_.rows.limits().rows, "rows");
    }

    void keep(std::string& text, std::string_view words) {
        alignment_.rows.count_bytes(words.size());
        add_words(text, words);
        require_within(text.size(), kMaxTextBytes, "bytes in a description");
    }

    void require_whole_reference() const {
        if (alignment_.reference.size() != blocks_.width())
            throw BadInput(fmt::format("up to here '#=GC RF' has {} columns, but the rows have {}",
                                       alignment_.reference.size(), blocks_.width()));
    }

    AlignmentLines& lines_;
    WrittenAlignment& alignment_;
    Blocks blocks_;
    std::string id_, description_;
    std::unordered_map<std::string, std::string> row_descriptions_;
};

}  // namespace

bool starts_stockholm(std::string_view line) {
    return line.starts_with("# STOCKHOLM") || line.starts_with("#STOCKHOLM");
}

bool parse_stockholm(AlignmentLines& lines, WrittenAlignment& alignment) {
    while (lines.peek() != TextStream::kEnd) {
        const std::string_view line = lines.take();
        if (starts_stockholm(line)) {
            StockholmParser(lines, alignment).parse();
            return true;
        }
        if (!starts_comment(line[0]) || line.starts_with("#="))
            throw BadInput(fmt::format("{} stands outside an alignment; '# STOCKHOLM 1.0' must come first",
                                       quote(line)));
    }
    return false;
}

}  // namespace strandline::input
