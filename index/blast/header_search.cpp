#include "index/blast/header_search.hpp"

#include <algorithm>
#include <cstring>

#include "index/blast/volume.hpp"
#include "index/format.hpp"
#include "index/id_keys.hpp"
#include "support/letter_case.hpp"

namespace strandline::blast {
namespace {

constexpr unsigned kMostSearches = 16;

std::uint32_t short_hash(std::string_view key) { return format::hash(key); }

std::vector<std::uint64_t> headers_with(const Volume& volume, std::string_view text) {
    constexpr std::uint64_t kHeadersAtOnce = 2048;
    const std::string wanted = lower_case(text);
    const std::uint64_t count = volume.head().sequence_count;
    std::vector<std::uint64_t> subjects;
    for (std::uint64_t first = 0; first < count; first += kHeadersAtOnce) {
        const auto [starts, stored] = volume.stored_headers({first, std::min(count, first + kHeadersAtOnce)});
        const std::string bytes = lower_case(stored);
        for (std::size_t at = 0; at < bytes.size();) {
            const void* const found = memmem(&bytes[at], bytes.size() - at, wanted.data(), wanted.size());
            if (found == nullptr) break;
            const auto next =
                std::ranges::upper_bound(starts, static_cast<const char*>(found) - bytes.data());
            subjects.push_back(first + (next - starts.begin()) - 1);
            at = *next;
        }
    }
    return subjects;
}

}  // namespace

IdMatch HeaderSearch::match(std::string_view id, bool is_verbatim) const {
    const bool has_index = prepare_index(!is_verbatim);
    return match_by_keys(
        volume_, {volume_.alphabet(), volume_.info().parse_ids}, id,
        [&](std::string_view key) { return has_index ? indexed_under(key) : headers_with(volume_, key); });
}

// False if this look-up is to do without.
bool HeaderSearch::prepare_index(bool is_needed) const {
    const std::lock_guard lock(mutex_);
    if (!index_.empty()) return true;
    if (!is_needed && ++searches_ <= kMostSearches) return false;
    const IdKeys id_keys{volume_.alphabet(), volume_.info().parse_ids};
    decltype(index_) index;
    for (std::uint32_t subject = 0; subject < volume_.head().sequence_count; ++subject)
        for (const std::string& key : id_keys.of_title(volume_.title(subject)))
            index.emplace_back(short_hash(key), subject);
    std::ranges::sort(index);
    if (!index.empty()) index_ = std::move(index);
    return true;
}

std::vector<std::uint64_t> HeaderSearch::indexed_under(std::string_view key) const {
    const std::uint32_t hash = short_hash(key);
    std::vector<std::uint64_t> subjects;
    for (auto entry = std::ranges::lower_bound(index_, std::pair(hash, 0U));
         entry != index_.end() && entry->first == hash; ++entry)
        if (subjects.empty() || subjects.back() != entry->second) subjects.push_back(entry->second);
    return subjects;
}

}  // namespace strandline::blast
