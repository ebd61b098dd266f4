// One volume of a BLAST database, read in place: an index file (.pin, .nin), a header file and a sequence
// file.
#pragma once
#include <array>
#include <cstdint>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "index/blast/deflines.hpp"
#include "index/blast/header_search.hpp"
#include "index/blast/sequence_table.hpp"
#include "index/database.hpp"
#include "sequence/seq_id.hpp"

namespace strandline::blast {

// Ctrl-A separates the headers of a sequence that has several, as in NCBI's FASTA files.
[[nodiscard]] SubjectHeaders headers_of(const std::vector<Defline>& deflines);

// Subjects come in the file's order, whatever their lengths. Letters are numbered by their place in the
// sequence file, so what lies between two sequences counts as letters of none.
class Volume final : public Database {
public:
    // Keeps up to about `cache_bytes` of its index.
    Volume(VolumeHead head, std::uint64_t cache_bytes);

    [[nodiscard]] const VolumeHead& head() const { return head_; }
    [[nodiscard]] std::uint64_t file_bytes() const;
    [[nodiscard]] std::uint64_t sequence_bytes() const { return sequences_.size(); }
    [[nodiscard]] std::vector<Defline> deflines(std::uint64_t subject) const;
    // Of each subject, by the numbers of its deflines.
    [[nodiscard]] std::vector<TaxonLinks> taxa(Range subjects) const;
    // Shows what kinds of IDs the volume has.
    [[nodiscard]] const SeqId& first_id() const { return first_id_; }
    struct StoredHeaders {
        std::vector<std::uint32_t> starts;  // Of each in the bytes, and their end.
        std::string bytes;
    };
    [[nodiscard]] StoredHeaders stored_headers(Range subjects) const;
    [[nodiscard]] const HeaderSearch& header_search() const { return header_search_; }
    // Reads everything, and compares it with the head: the files have no checksums.
    void verify() const;

    [[nodiscard]] const DatabaseInfo& info() const override { return info_; }
    [[nodiscard]] std::uint64_t fingerprint() const override;
    [[nodiscard]] Alphabet alphabet() const override { return head_.alphabet; }
    [[nodiscard]] SubjectTotals totals() const override;
    [[nodiscard]] bool is_sorted() const override { return false; }
    [[nodiscard]] LengthRun run_from(std::uint64_t subject) const override;
    [[nodiscard]] std::string title(std::uint64_t subject) const override;
    [[nodiscard]] std::uint64_t input_position(std::uint64_t subject) const override { return subject; }
    [[nodiscard]] std::uint64_t subject_at(std::uint64_t position) const override { return position; }
    // Reads all headers: see BlastDatabase for the quick way.
    [[nodiscard]] IdMatch match(std::string_view id) const override {
        return header_search_.match(id, !info_.parse_ids);
    }

    [[nodiscard]] std::uint64_t letter_end() const override { return sequences_.size() * letters_per_byte(); }
    void read(Range letters, Letter* out) const override;
    void read_packed(Range letters, std::byte* out) const override;
    [[nodiscard]] std::vector<AmbiguityRun> ambiguities(Range letters) const override;
    [[nodiscard]] std::vector<Interval> lowercase(Range) const override { return {}; }
    void prefetch(Range letters) const override;
    [[nodiscard]] bool fits_in_memory() const override {
        return OpenOptions().has_room_for(sequences_.size());
    }

private:
    // An extension asks for a few letters of a chromosome at a time, which may have many thousands of runs.
    struct KeptRuns {
        std::mutex mutex;
        std::optional<std::uint32_t> subject;
        std::vector<AmbiguityRun> runs;
    };

    [[nodiscard]] std::uint64_t letters_per_byte() const { return head_.alphabet == Alphabet::dna ? 4 : 1; }
    [[nodiscard]] Range bytes_of(Range letters) const;
    void check_sizes() const;
    void check_not_wiped(std::span<const SequencePlace> places, Range bytes, const std::uint8_t* codes) const;
    void read_residues(Range letters, Letter* out) const;
    void read_bases(Range letters, Letter* out) const;
    // `at_hand` is bytes_of(letters), if they have been read: it then holds most runs.
    [[nodiscard]] std::vector<AmbiguityRun> ambiguities(Range letters, const void* at_hand) const;
    void add_ambiguities(const SequencePlace& place, Range letters, const void* at_hand,
                         std::vector<AmbiguityRun>& runs) const;
    [[noreturn]] void malformed(std::uint64_t subject) const;
    [[noreturn]] void malformed_header(std::uint64_t subject) const;

    const VolumeHead head_;
    const VolumeFile index_, headers_, sequences_;
    const SequenceTable table_;
    DatabaseInfo info_;
    SeqId first_id_;
    mutable std::array<KeptRuns, 256> kept_runs_;
    HeaderSearch header_search_{*this};
};

}  // namespace strandline::blast
