// Lists of IDs, and the subjects that they choose.
#pragma once
#include <iosfwd>
#include <optional>
#include <string>
#include <vector>

#include "scan/subject_set.hpp"
#include "support/error.hpp"

namespace strandline {

struct IdList {
    std::vector<std::string> ids;
    std::string name = "the list of IDs";  // For messages.
    bool warns_of_unknown = true;          // IDs that no subject has.
    bool chooses_headers = false;  // See HeaderChoice. A subject is then excluded only with all its headers.
};

// Reads the first word of each line, without a '>' before it or quotes around it. Lines that begin with '#'
// are comments. Encodings and compression are those of sequence files. "-" is stdin. Throws Fault::input.
[[nodiscard]] IdList read_id_list(const std::string& path);
[[nodiscard]] IdList read_id_list(std::istream& stream, const std::string& name);

// The subjects that `kept` names, or all if it is absent, without those that `excluded` names.
[[nodiscard]] SubjectSet choose_subjects(const SubjectCatalog& catalog, const std::optional<IdList>& kept,
                                         const std::optional<IdList>& excluded, const MessageSink& warn);

}  // namespace strandline
