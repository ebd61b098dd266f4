// The input is an alignment or a profile. It is read as it stands, and with its second row as the query.
#include <sstream>

#include "fuzz/checks.hpp"
#include "profile/files/profile_reader.hpp"

namespace strandline::fuzz {
namespace {

// These keep a run short when a small input unpacks to a great deal.
constexpr input::AlignmentLimits kLimits{
    .rows = 1 << 10, .columns = 1 << 12, .cells = 1 << 18, .bytes = 1 << 16};
constexpr int kMostQueries = 20;

void require_within_query(const Relative& relative, std::size_t length) {
    require(!relative.letters.empty() && relative.end() <= length, "a relative lies within its query");
    require(relative.letters.front() != kDeleted && relative.letters.back() != kDeleted,
            "a relative ends in letters");
    for (const Letter letter : relative.letters)
        require(letter == kDeleted || letter < kProteinLetters.size(), "letters are of the alphabet");
    std::uint32_t earliest = relative.begin;
    for (const Insertion insertion : relative.insertions) {
        require(earliest <= insertion.after && insertion.after + 1 < relative.end() && insertion.length > 0,
                "insertions ascend within their relative");
        earliest = insertion.after + 1;
    }
}

void read_queries(std::string_view bytes, ProfileReaderOptions options) {
    options.warn = require_one_line;
    options.limits = kLimits;
    std::istringstream stream{std::string(bytes)};
    auto file = std::make_unique<input::TextFile>(stream, "input");
    const ProfileFormat format = detect_profile_format(*file, true).value_or(ProfileFormat::aligned_fasta);
    ProfileReader reader(std::move(file), format, options);
    Sequence query;
    for (int count = 0; count < kMostQueries && reader.next(query); ++count) {
        require_valid(query, Alphabet::protein);
        require_one_line(query.title);
        require(!id_of(query.title).empty(), "a query has an ID");
        const Family& family = query.family;
        require(family.relatives.empty() ? family.frequencies.size() == query.letters.size()
                                         : family.frequencies.empty(),
                "a query has either relatives or a finished profile");
        for (const Relative& relative : family.relatives)
            require_within_query(relative, query.letters.size());
    }
}

}  // namespace
}  // namespace strandline::fuzz

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    using namespace strandline;
    fuzz::may_refuse(Fault::input, [&] { fuzz::read_queries({data, size}, {}); });
    fuzz::may_refuse(Fault::input, [&] {
        fuzz::read_queries({data, size}, {.master = 1, .ignore_master = true, .is_protein = true});
    });
    return 0;
}
