// What BLAST's -db, -in and -seqidlist name.
#pragma once
#include <optional>
#include <string>
#include <vector>

#include "commands/sources.hpp"
#include "program/arguments.hpp"

namespace strandline {

// From -dbtype; empty if it is to be guessed.
[[nodiscard]] std::optional<Alphabet> stated_type(const Arguments& arguments);

// Names separated by blanks; double quotes keep one together.
[[nodiscard]] std::vector<std::string> split_names(const std::string& names);

// Databases under BLAST's file names, or Strandline files. Throws Fault::database if one is missing.
[[nodiscard]] std::vector<Source> find_databases(const std::string& names, std::optional<Alphabet> alphabet);

// All of them as one.
[[nodiscard]] std::unique_ptr<Database> open_databases(const std::vector<Source>& sources, ThreadPool& pool,
                                                       Console& console);

// The whole of a small file, or of stdin for "-". Throws Fault::input.
[[nodiscard]] std::string read_list_file(const std::string& path);

// The subjects that a list of IDs names, or those that it does not, in their order. The list is text with an
// ID a line, or blastdb_aliastool's binary form.
[[nodiscard]] SequenceInput select_subjects(const std::shared_ptr<const Database>& database,
                                            const std::string& list_path, bool is_negative);

}  // namespace strandline
