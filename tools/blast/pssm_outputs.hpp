// psiblast's -out_pssm and -out_ascii_pssm.
#pragma once
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "api/source.hpp"
#include "job/search_job.hpp"
#include "profile/model.hpp"
#include "search/result.hpp"
#include "support/output_file.hpp"

namespace strandline {

// As in BLAST, a file gets the last profile of the whole run, and is not written if there was none. With
// -save_each_pssm the profiles of all queries are numbered through, and each file appears once it is whole.
// Without those flags nothing happens. The calls come in the order below.
class PssmOutputs {
public:
    PssmOutputs(const Arguments& arguments, const SearchJob& job);

    // Adds to the inputs that the job names.
    void protect(const std::vector<Source>& inputs);
    // Throws if a file cannot be written, or would replace an input or another output.
    void open(const SearchOptions& options);
    void add(const QueryResult& result);
    void finish();  // Does what a full disk can make fail, so that the report need not appear alone.
    void commit();

private:
    struct Output {
        std::string flag, name;
        std::string (*text_of)(const Sequence&, const ProfileModel&, const Scoring&);
        std::unique_ptr<OutputFile> file = nullptr;
    };

    void open_files();
    void save(const Sequence& query, const Family& family);

    std::vector<Output> outputs_;
    bool saves_each_, saves_after_last_;
    std::string report_;
    std::vector<Source> inputs_;
    SearchOptions options_;
    std::optional<Sequence> latest_;  // With the family of the profile that is not yet committed.
    std::uint64_t committed_ = 0;
};

}  // namespace strandline
