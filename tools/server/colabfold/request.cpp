#include "server/colabfold/request.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "report/text.hpp"
#include "server/http.hpp"
#include "support/ascii.hpp"
#include "support/letter_case.hpp"
#include "support/words.hpp"

namespace strandline::server::colabfold {
namespace {

// Clients read no environmental file of pairs, so "-env" changes nothing there.
constexpr auto kModes = std::to_array<Mode>({{.name = "env", .has_environment = true, .is_filtered = true},
                                             {.name = "all", .is_filtered = true},
                                             {.name = "env-nofilter", .has_environment = true},
                                             {.name = "nofilter"},
                                             {.name = "pairgreedy", .pairing = Pairing::greedy},
                                             {.name = "pairgreedy-env", .pairing = Pairing::greedy},
                                             {.name = "paircomplete", .pairing = Pairing::complete},
                                             {.name = "paircomplete-env", .pairing = Pairing::complete}});

// A client's text, fit for the server's console.
std::string shown_briefly(std::string_view text) {
    constexpr std::size_t kMostBytes = 40;
    return printable(text.substr(0, kMostBytes));
}

// The record is without its '>'.
void append_chain(std::string& fasta, std::string_view record) {
    const std::string_view header = record.substr(0, record.find('\n')), name = id_of(trimmed(header));
    if (name.empty()) throw HttpError(400, "a chain has no name");
    std::string letters;
    for (const char c : record.substr(header.size())) {
        if (kWhiteSpace.find(c) != std::string_view::npos) continue;
        if (c != '*' && !ascii::is_letter(c))
            throw HttpError(
                400, fmt::format("chain {}: '{}' at position {} is not an amino acid", shown_briefly(name),
                                 shown_briefly({&c, 1}), letters.size() + 1));
        letters += c == '*' ? 'X' : c;
    }
    if (letters.empty()) throw HttpError(400, fmt::format("chain {} has no letters", shown_briefly(name)));
    fasta += fmt::format(">{}\n{}\n", name, upper_case(letters));
}

}  // namespace

const Mode* find_mode(std::string_view name) {
    const auto found = std::ranges::find(kModes, name, &Mode::name);
    return found != kModes.end() ? &*found : nullptr;
}

const Mode& chosen_mode(std::string_view name, bool pairs) {
    std::vector<std::string> names;
    for (const Mode& mode : kModes) {
        if (mode.pairing.has_value() != pairs) continue;
        if (mode.name == name) return mode;
        names.emplace_back(mode.name);
    }
    throw HttpError(400,
                    fmt::format("mode must be one of {}, not '{}'", join(names, ", "), shown_briefly(name)));
}

Chains checked_chains(std::string_view fasta) {
    fasta = trimmed(fasta);
    if (!fasta.starts_with('>')) throw HttpError(400, "q must hold the chains as FASTA");
    Chains chains;
    for (; !fasta.empty(); ++chains.count) {
        const std::size_t end = std::min(fasta.find("\n>"), fasta.size() - 1) + 1;
        append_chain(chains.fasta, fasta.substr(1, end - 1));
        fasta.remove_prefix(end);
    }
    return chains;
}

}  // namespace strandline::server::colabfold
