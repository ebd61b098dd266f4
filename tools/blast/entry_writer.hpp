// Prints a database's entries as blastdbcmd does: as FASTA, or by the fields of -outfmt.
#pragma once
#include <optional>
#include <string>

#include "api/excerpt.hpp"
#include "api/header_choice.hpp"
#include "program/arguments.hpp"
#include "support/output_file.hpp"

namespace strandline {

struct EntryRequest {
    std::string id;  // Empty if the entry was chosen by its ordinal.
    std::optional<Positions> range;
    bool is_minus = false;
    std::optional<HeaderChoice> headers = std::nullopt;  // Those of the taxa by which it was chosen.
};

class EntryWriter {
public:
    EntryWriter(const Arguments& arguments, const Database& database, OutputFile& out);

    void write(std::uint64_t subject, const EntryRequest& request);

private:
    struct Header;
    [[nodiscard]] bool has_field(std::string_view names) const;
    [[nodiscard]] std::vector<Header> headers_of(std::uint64_t subject, const EntryRequest& request) const;
    [[nodiscard]] std::string fasta_header(const std::vector<Header>& headers, const std::string& range,
                                           const EntryRequest& request) const;
    [[nodiscard]] std::string field(char name, const Header& header, std::uint64_t subject) const;

    const Database& database_;
    OutputFile& out_;
    std::string format_, fields_;  // fields_ has the letter of each field.
    std::size_t line_length_;
    bool long_ids_, ctrl_a_, target_only_;
};

}  // namespace strandline
