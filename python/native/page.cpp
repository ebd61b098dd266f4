#include "python/native/page.hpp"

#include <utility>

#include "resume/encoding.hpp"
#include "search/finisher.hpp"

namespace strandline::python {

STRANDLINE_SERIALIZE(Page, results, query_alphabet, bytes)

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
