#include "blast/pssm_outputs.hpp"

#include <fmt/format.h>

#include "api/overwriting.hpp"
#include "profile/files/ascii_pssm.hpp"
#include "profile/files/checkpoint.hpp"

namespace strandline {

PssmOutputs::PssmOutputs(const Arguments& arguments, const SearchJob& job)
    : saves_each_(arguments.has("save_each_pssm")),
      saves_after_last_(arguments.has("save_pssm_after_last_round")),
      report_(job.output) {
    for (const auto& [flag, text_of] :
         {std::pair("out_pssm", &checkpoint_text), std::pair("out_ascii_pssm", &ascii_pssm)})
        if (arguments.has(flag)) outputs_.push_back({flag, arguments.required(flag), text_of});
    if (!outputs_.empty()) inputs_ = job.inputs();
}

void PssmOutputs::protect(const std::vector<Source>& inputs) {
    inputs_.insert(inputs_.end(), inputs.begin(), inputs.end());
}

void PssmOutputs::open(const SearchOptions& options) {
    options_ = options;
    open_files();
}

void PssmOutputs::open_files() {
    std::vector<std::string> taken = {report_};
    for (Output& output : outputs_) {
        const bool is_numbered = saves_each_ && !is_stream(output.name);
        const std::string path =
            is_numbered ? fmt::format("{}.{}", output.name, committed_ + 1) : output.name;
        refuse_overwriting(path, inputs_);
        for (const std::string& other : taken)
            if (outputs_collide(other, path))
                throw Error(Fault::usage,
                            fmt::format("-{} and another output cannot both go to {}", output.flag, path));
        taken.push_back(path);
        output.file = std::make_unique<OutputFile>(path);
    }
}

void PssmOutputs::add(const QueryResult& result) {
    if (outputs_.empty()) return;
    const Sequence& query = result.query;
    if (result.round == 1 && !query.family.empty()) save(query, query.family);
    const bool has_rounds_left = result.round < options_.rounds.most && !result.converged;
    if (!has_rounds_left && !saves_after_last_) return;
    if (!result.next_family.empty())
        save(query, result.next_family);
    else if (!result.hits.empty())  // BLAST makes a profile whenever there are hits, and scripts count on it.
        save(query, query.family);
}

void PssmOutputs::save(const Sequence& query, const Family& family) {
    latest_ = {query.title, query.letters, {}, family};
    if (!saves_each_) return;
    if (committed_ > 0) open_files();
    finish();
    commit();
}

void PssmOutputs::finish() {
    if (!latest_) return;
    const ProfileModel model = build_profile(*latest_, options_.scoring);
    for (const Output& output : outputs_) {
        output.file->write(output.text_of(*latest_, model, options_.scoring));
        output.file->flush();
    }
}

void PssmOutputs::commit() {
    if (!latest_) return;
    for (const Output& output : outputs_) output.file->commit();
    latest_.reset();
    ++committed_;
}

}  // namespace strandline
