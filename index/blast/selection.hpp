// The sequences that alias files take of their volumes, and the headers that they keep of each.
#pragma once
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "index/blast/aliases.hpp"
#include "index/blast/volume.hpp"
#include "index/id_set.hpp"
#include "support/bitmap.hpp"

namespace strandline::blast {

struct OpenVolume {
    std::shared_ptr<const Volume> volume;
    Range ordinals;  // Of its sequences, counted through the whole database.
    std::vector<AliasFilter> filters;
};

// Reads the masks and lists once. Damage throws Fault::database.
class Selection {
public:
    using IdFinder = std::function<std::vector<std::uint64_t>(const std::string& id)>;
    Selection(const std::vector<OpenVolume>& volumes, const IdFinder& find);

    [[nodiscard]] const Bitmap& ordinals() const { return ordinals_; }
    // Drops the headers for whose sake the sequence was not taken, unless those are all.
    void keep_taken(const OpenVolume& volume, std::uint64_t ordinal, std::vector<Defline>& deflines) const;

private:
    struct List {
        IdSet ids;        // Or taxa, in digits.
        Bitmap ordinals;  // Of taxa: all, since only the headers can tell.
    };

    void read_list(const ListFile& list, Alphabet alphabet, const IdFinder& find);
    void add_taken(const OpenVolume& volume, const AliasFilter& filter);
    [[nodiscard]] bool takes(const OpenVolume& volume, const AliasFilter& filter,
                             std::uint64_t ordinal) const;
    [[nodiscard]] bool takes(const AliasFilter& filter, const Defline& defline) const;

    std::uint64_t sequence_count_;
    std::map<std::string, Bitmap> masks_;
    std::map<ListFile, List> lists_;
    Bitmap ordinals_;
};

}  // namespace strandline::blast
