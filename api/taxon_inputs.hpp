// The files from which a new database takes its taxa.
#pragma once
#include <optional>
#include <string>
#include <vector>

#include "api/sequence_input.hpp"
#include "index/builder.hpp"

namespace strandline {

// Without any, the sequences keep the taxa that they come with. "-" is stdin.
struct TaxonInputs {
    // The folder of NCBI's dump. With it, OX= and TaxID= in titles give taxa too.
    std::optional<std::string> taxonomy = std::nullopt;
    std::vector<std::string> taxon_maps = {};
    std::vector<std::string> lineages = {};  // In place of both.

    // What the sequences must be read with.
    [[nodiscard]] KeptTaxa kept() const;
    [[nodiscard]] std::vector<Source> files() const;
};

// Reads the dump and opens the tables, so that most faults show before any sequence is read.
[[nodiscard]] BuildOptions::Taxa open_taxon_inputs(const TaxonInputs& inputs, const SequenceInput& sequences,
                                                   const MessageSink& warn);

}  // namespace strandline
