#include "sequence/input/format_detection.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <vector>

namespace strandline::input {
namespace {

using namespace std::string_view_literals;
using Lines = std::span<const std::string_view>;

constexpr std::size_t kMaxTitleLines = 20;  // More text than this is a document, not a title.
constexpr std::size_t kExaminedLines = 200;

constexpr std::string_view kConvert = "convert it to FASTA", kUnpack = "unpack it first",
                           kSaveAsText = "save it as plain text", kDownload = "did a download fail?";

struct Signature {
    std::string_view magic, kind, advice;
    std::size_t offset = 0;
};

constexpr auto kSignatures = std::to_array<Signature>({
    {"PK\3\4", "a zip archive, or a Word or Excel file", "unpack it, or save it as plain text"},
    {"ustar\0"sv, "a tar archive", kUnpack, 257},
    {"ustar  \0"sv, "a tar archive", kUnpack, 257},
    {"7z\xbc\xaf", "a 7-Zip archive", kUnpack},
    {"Rar!\x1a", "a RAR archive", kUnpack},
    {"\x04\x22\x4d\x18", "compressed with lz4", kUnpack},
    {"\x1f\x9d", "compressed with Unix compress", kUnpack},
    {"{\\rtf", "an RTF document", kSaveAsText},
    {"\xd0\xcf\x11\xe0", "a Word or Excel file", kSaveAsText},
    {"%PDF-", "a PDF document", kSaveAsText},
    {"\xff\xfe\0\0"sv, "UTF-32 text", "save it as UTF-8"},
    {"\0\0\xfe\xff"sv, "UTF-32 text", "save it as UTF-8"},
    {"<!DOCTYPE html", "an HTML page", kDownload},
    {"<!DOCTYPE HTML", "an HTML page", kDownload},
    {"<!doctype html", "an HTML page", kDownload},
    {"<html", "an HTML page", kDownload},
    {"<HTML", "an HTML page", kDownload},
    {"<?xml", "an XML document", kDownload},
    {"version https://git-lfs", "a Git LFS pointer", "run 'git lfs pull'"},
    {"\x89SLDB", "a Strandline database", "give the file that it was made from"},
    {"CRAM\2", "a CRAM file", "pipe it through 'samtools fastq'"},
    {"CRAM\3", "a CRAM file", "pipe it through 'samtools fastq'"},
    {"NCBI.sra", "an SRA archive", "convert it with fasterq-dump"},
    {"\x43\x27\x41\x1a", "a 2bit file", "convert it with twoBitToFa"},
    {"ABIF\0"sv, "an ABI trace", kConvert},
    {"\x89HDF", "an HDF5 or FAST5 file", "call its bases first"},
    {"\x8bPOD", "a POD5 file", "call its bases first"},
    {"LOCUS   ", "a GenBank flat file", kConvert},
    {"ID   ", "an EMBL or UniProt flat file", kConvert},
    {"HEADER    ", "a PDB structure", kConvert},
    {"CLUSTAL ", "a Clustal alignment", kConvert},
    {"# STOCKHOLM", "a Stockholm alignment", kConvert},
    {"#NEXUS", "a NEXUS file", kConvert},
    {"HMMER3/", "a HMMER profile", "give sequences instead"},
    {"PssmWithParameters", "a PSSM checkpoint", "give sequences instead"},
    {"Last position-specific scoring", "a PSSM as a table", "search with the checkpoint of -out_pssm"},
    {"##gff-version", "a GFF annotation", "give the sequences as FASTA"},
    {"##fileformat=VCF", "a VCF file", "give the sequences as FASTA"},
});

[[noreturn]] void refuse(std::string_view kind, std::string_view advice) {
    throw BadInput(fmt::format("this is {}, not FASTA, FASTQ, SAM or BAM; {}", kind, advice));
}

// Up to `limit` pieces, empty ones too.
std::vector<std::string_view> split(std::string_view text, std::string_view separators, std::size_t limit) {
    std::vector<std::string_view> pieces;
    while (!text.empty() && pieces.size() < limit) {
        pieces.push_back(text.substr(0, text.find_first_of(separators)));
        text.remove_prefix(pieces.back().size());
        text.remove_prefix(text.starts_with("\r\n") ? 2 : text.empty() ? 0 : 1);
    }
    return pieces;
}

bool is_number(std::string_view word) { return !word.empty() && std::ranges::all_of(word, is_digit); }

bool is_letters(std::string_view word) {
    return std::ranges::all_of(word,
                               [](char c) { return is_upper(c) || is_lower(c) || c == '*' || c == '-'; });
}

bool is_ignored(std::string_view line) {
    return line.empty() || starts_comment(line[0]) || line.starts_with("//");
}

bool starts_sam(std::string_view line) {
    for (const std::string_view kind : {"@HD\t", "@SQ\t", "@RG\t", "@PG\t"})
        if (line.starts_with(kind) && line.find(':') == 6) return true;
    if (line.starts_with("@CO\t")) return true;
    // A long read's line may be cut by the window, so the last fields are not asked for.
    const auto fields = split(line, "\t", 10);
    return fields.size() == 10 && !line.starts_with('>') && !line.starts_with('@') && is_number(fields[1]) &&
           is_number(fields[3]) && is_number(fields[4]) && is_letters(fields[9]);
}

// PIR looks like FASTA, but its second line is a description that would be read as residues.
bool starts_pir(Lines lines) {
    const auto has_type = [&](std::string_view type) { return lines[0].starts_with(type); };
    return std::ranges::any_of(std::array{">P1;", ">F1;", ">DL;", ">DC;", ">RL;", ">RC;"}, has_type) &&
           lines[0].find('=') == std::string_view::npos &&
           std::ranges::any_of(lines, [](std::string_view line) { return line.ends_with('*'); });
}

// The letters in a line that is one word, or codons, or blocks of ten, with or without position numbers.
// Nothing for prose, lists of IDs and tables.
std::optional<std::size_t> bare_line_letters(std::string_view line) {
    auto words = split(line, " \t", kExaminedLines);
    std::erase_if(words, [](std::string_view word) { return word.empty() || is_number(word); });
    if (words.empty()) return 0;
    const std::size_t block = words[0].size();
    if (words.size() > 1 && block != 3 && block != 10) return std::nullopt;
    std::size_t letters = 0;
    for (const std::string_view word : words) {
        const bool capitalised = word.size() > 1 && word.size() < 20 && is_upper(word[0]) &&
                                 std::ranges::all_of(word.substr(1), is_lower);
        if (!is_letters(word) || capitalised || word.size() > block || letters % block != 0)
            return std::nullopt;
        letters += word.size();
    }
    return letters;
}

// The letters in each line, if all the lines are those of a sequence.
std::vector<std::size_t> bare_line_widths(Lines lines) {
    std::vector<std::size_t> widths;
    for (const std::string_view line : lines) {
        if (is_ignored(line)) continue;
        const auto letters = bare_line_letters(line);
        if (!letters) return {};
        if (*letters > 0) widths.push_back(*letters);
    }
    return widths;
}

// Short or uneven lines are more likely a list of peptides or reads, which must not be joined.
bool is_one_sequence(std::span<const std::size_t> widths) {
    constexpr std::size_t kLeastWrap = 40;
    if (widths.size() == 1) return true;
    return widths[0] >= kLeastWrap && widths.back() <= widths[0] &&
           std::equal(widths.begin(), widths.end() - 2, widths.begin() + 1);
}

void require_bare_sequence(Lines lines) {
    const auto widths = bare_line_widths(lines);
    if (!widths.empty() && is_one_sequence(widths)) return;
    if (!widths.empty())
        throw BadInput("these lines could be one sequence or many; put a '>' header above each sequence");
    const std::string_view first = lines[0];
    if (first.starts_with('{') || first.starts_with('[')) refuse("JSON", kDownload);
    if (first.starts_with('<')) refuse("HTML or XML", kDownload);
    if (first.find_first_of(",;\t") != std::string_view::npos) refuse("a table", kConvert);
    refuse(fmt::format("text that starts with {}", quote(first)), "no '>' header was found");
}

// The lines above the first header are a title, unless they are clearly a sequence that lost its own.
bool is_title(Lines lines) {
    constexpr std::size_t kLeastLetters = 20;
    const auto widths = bare_line_widths(lines);
    return widths.empty() || widths[0] < kLeastLetters;
}

// A line longer than a block may be cut. Asking for a whole block at every line would move one each time.
std::string_view peek_line(TextStream& text) {
    std::string_view window = text.peek();
    if (window.find_first_of("\r\n") == window.npos) window = text.peek(ByteStream::kBlock);
    return window.substr(0, window.find_first_of("\r\n"));
}

void skip_comments(TextStream& text) {
    for (text.skip_white_space(); starts_comment(text.next_byte()); text.skip_white_space()) {
        if (starts_sam(peek_line(text))) return;  // A read's name may begin so.
        text.skip_line();
    }
}

void skip_title(Lines lines, TextStream& text, Notes& notes) {
    const std::size_t count = lines.size() - std::ranges::count_if(lines, is_ignored);
    if (count > kMaxTitleLines) refuse("a text document", "too many lines stand above the first header");
    if (count > 0) notes.add(Note::text_above, text.line(), count);
    for (std::size_t i = 0; i < lines.size(); ++i) text.skip_line();
    text.skip_white_space();
}

}  // namespace

void refuse_foreign_format(ByteStream& bytes) {
    const std::string_view start = bytes.peek(512);
    for (const Signature& signature : kSignatures)
        if (start.size() > signature.offset && start.substr(signature.offset).starts_with(signature.magic))
            refuse(signature.kind, signature.advice);
}

Format find_first_record(TextStream& text, Notes& notes) {
    if (text.starts_with("BAM\1")) return Format::bam;
    skip_comments(text);
    refuse_foreign_format(text);
    const std::string_view start = text.peek(ByteStream::kBlock).substr(0, ByteStream::kBlock);
    if (start.empty()) return Format::fasta;

    auto lines = split(start, "\r\n", kExaminedLines);
    if (starts_sam(lines[0])) return Format::sam;
    std::ranges::transform(lines, lines.begin(),
                           [](std::string_view line) { return trimmed(line, kBlanks); });
    if (starts_pir(lines)) refuse("a PIR file", kConvert);
    const auto header = std::ranges::find_if(
        lines, [](std::string_view line) { return line.starts_with('>') || line.starts_with('@'); });
    const Lines above(lines.begin(), header);
    if (std::ranges::any_of(above, [](std::string_view line) { return line.find('\0') != line.npos; }))
        refuse("a binary file", "is it a database, or damaged?");

    if (header == lines.end()) {
        require_bare_sequence(lines);
        return Format::fasta;
    }
    if (!is_title(above)) return Format::fasta;
    // A header in quotes, or behind other marks, must not pass for a title together with its sequence.
    if (above.size() > 1 && above[0].find('>') < 4)
        throw BadInput(fmt::format("the header {} must start with '>'", quote(above[0])));
    const Format format = header->starts_with('>') ? Format::fasta
                          : starts_sam(*header)    ? Format::sam
                                                   : Format::fastq;
    skip_title(above, text, notes);
    return format;
}

}  // namespace strandline::input
