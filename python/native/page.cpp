#include "python/native/page.hpp"

#include <utility>

#include "resume/encoding.hpp"

namespace strandline::python {

STRANDLINE_SERIALIZE(Page, results, query_alphabet, bytes)

namespace {

std::uint64_t bytes_of(const QueryResult& result) {
    std::uint64_t bytes = sizeof result + result.query.title.size() + result.query.letters.size();
    for (const Relative& row : result.query.family.relatives) bytes += sizeof row + row.letters.size();
    for (const Hit& hit : result.hits) {
        bytes += sizeof hit + hit.title.size();
        for (const Hsp& hsp : hit.hsps) bytes += sizeof hsp + 2 * hsp.length();
    }
    return bytes;
}

}  // namespace

void cut_into_pages(std::vector<QueryResult> results, Alphabet query_alphabet,
                    const std::function<void(std::shared_ptr<Page>)>& take) {
    constexpr std::uint64_t kBytesOfPage = 4 << 20;
    for (auto next = results.begin(); next != results.end();) {
        auto page = std::make_shared<Page>(Page{{}, query_alphabet});
        for (; next != results.end() && page->bytes < kBytesOfPage; ++next) {
            page->bytes += bytes_of(*next);
            page->results.push_back(std::move(*next));
        }
        take(std::move(page));
    }
}

std::string encode_page(const Page& page) { return to_bytes(page); }

std::shared_ptr<Page> decode_page(std::string bytes) {
    return std::make_shared<Page>(from_bytes<Page>(std::move(bytes)));
}

}  // namespace strandline::python
