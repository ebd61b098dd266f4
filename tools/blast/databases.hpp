// What BLAST's -db, -in and -seqidlist name.
#pragma once
#include <optional>
#include <string>
#include <vector>

#include "api/id_list.hpp"
#include "api/source.hpp"
#include "index/blast/id_lists.hpp"
#include "program/arguments.hpp"

namespace strandline {

// From -dbtype; empty if it is to be guessed.
[[nodiscard]] std::optional<Alphabet> stated_type(const Arguments& arguments);

// Names separated by blanks; double quotes keep one together.
[[nodiscard]] std::vector<std::string> split_names(const std::string& names);

// The folders in which databases are sought, as BLAST prints them.
[[nodiscard]] std::string search_path_text();

// Databases under BLAST's file names, or Strandline files. Throws Fault::database if one is missing.
[[nodiscard]] std::vector<Source> find_databases(const std::string& names, std::optional<Alphabet> alphabet);

// The file that a flag such as -seqidlist names, here or along BLASTDB.
[[nodiscard]] std::optional<std::string> list_file_of(const Arguments& arguments, std::string_view flag);

// The whole of a small file, or of stdin for "-". Throws Fault::input.
[[nodiscard]] std::string read_list_file(const std::string& path);

// The words of a plain text, or blastdb_aliastool's binary form.
[[nodiscard]] IdList read_blast_id_list(const std::string& path, blast::ListKind kind);

}  // namespace strandline
