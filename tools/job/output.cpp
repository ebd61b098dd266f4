#include "job/output.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <utility>

#include "api/classify.hpp"
#include "api/overwriting.hpp"
#include "job/file_names.hpp"
#include "job/screen.hpp"
#include "program/text.hpp"

namespace strandline {
namespace {

// A file, stdout, or the sink that takes its place.
class Destination {
public:
    Destination(const std::string& path, const OutputContext& context) : console_(context.console) {
        sink_ = path == "-" && context.in_place_of_stdout ? context.in_place_of_stdout
                                                          : file_.emplace(path).sink();
    }

    [[nodiscard]] const ByteSink& sink() const { return sink_; }
    [[nodiscard]] Screen screen() const { return file_ ? screen_of(*file_) : Screen(); }
    [[nodiscard]] bool is_terminal() const { return file_ && file_->is_terminal(); }
    [[nodiscard]] std::unique_lock<std::mutex> clear_progress() const {
        return console_ != nullptr && is_terminal() ? console_->clear_progress()
                                                    : std::unique_lock<std::mutex>();
    }

    void flush() {
        if (file_) file_->flush();
    }
    void commit() {
        if (file_) file_->commit();
    }

private:
    Console* console_;
    std::optional<OutputFile> file_;
    ByteSink sink_;
};

ReportStyle style_of(const SearchJob& job, const OutputContext& context, const Destination& out) {
    return {.database_name = join(job.databases, " "),
            .is_subject_file = job.is_subject_file,
            .parse_query_ids = job.parse_query_ids,
            .is_blast_program = job.is_blast_program,
            .command_line = context.command_line,
            .screen = out.screen()};
}

// The formats of --also are always named.
OutputFormat shown_format(const ReportFile& target, const SearchJob& job, const Destination& out) {
    const bool shows_table = job.table_on_terminal && target.path == job.output && out.is_terminal();
    return shows_table ? parse_output_format("table") : target.format;
}

class FileOutput final : public JobOutput {
public:
    FileOutput(const ReportFile& target, const SearchJob& job, const Search& search,
               const OutputContext& context)
        : file_(target.path, context),
          report_(search, shown_format(target, job, file_), file_.sink(), style_of(job, context, file_)) {}

    void write(std::span<const QueryResult> results) override {
        const auto no_progress = file_.clear_progress();
        report_.write(results);
        file_.flush();
    }

    void finish() override {
        report_.finish();
        file_.flush();
    }

    void commit() override { file_.commit(); }
    [[nodiscard]] const ResultCounts& counts() const override { return report_.counts(); }

private:
    Destination file_;
    Report report_;
};

class FolderOutput final : public JobOutput {
public:
    FolderOutput(ReportFile folder, const SearchJob& job, const Search& search, OutputContext context)
        : folder_(std::move(folder)),
          job_(job),
          search_(search),
          inputs_(job.inputs()),
          outputs_(job.outputs()),
          context_(std::move(context)),
          names_(file_ending(folder_.format.kind)) {
        // A format that does not suit the search, and a folder that takes no files, fail before the scan.
        const Report trial(search, folder_.format, [](std::string_view) {});
        std::error_code error;
        is_provisional_ = std::filesystem::create_directories(folder_.path, error);
        if (error)
            throw Error(Fault::output,
                        fmt::format("{}: cannot make the folder: {}", folder_.path, error.message()));
        const OutputFile probe(folder_.path, OutputFile::NamedLater());
    }

    ~FolderOutput() override {
        file_.reset();
        std::error_code not_empty;
        if (is_provisional_) std::filesystem::remove(folder_.path, not_empty);
    }

    void write(std::span<const QueryResult> results) override {
        for (const QueryResult& result : results) {
            if (!file_)
                file_ = std::make_unique<FileOutput>(ReportFile{folder_.format, free_path(result)}, job_,
                                                     search_, context_);
            counts_.add(result, search_.options());
            file_->write({&result, 1});
            if (!result.is_last_round) continue;
            file_->finish();
            file_->commit();
            file_.reset();
        }
    }

    void finish() override {}
    void commit() override { is_provisional_ = false; }
    [[nodiscard]] const ResultCounts& counts() const override { return counts_; }

private:
    std::string free_path(const QueryResult& result) {
        std::string id(id_of(result.query.title));
        if (id.empty()) id = fmt::format("Query_{}", result.number + 1);
        while (true) {
            std::string path = folder_.path + names_.take(id);
            if (!is_in_use(path)) return path;
            search_.observer().warn(path +
                                    ": is in use by this search, so the query's file gets another name");
        }
    }

    [[nodiscard]] bool is_in_use(const std::string& path) const {
        return inputs_.holds(path) || std::ranges::any_of(outputs_, [&](const SearchJob::Output& other) {
                   return other.ending.empty() && outputs_collide(other.path, path);
               });
    }

    ReportFile folder_;
    const SearchJob& job_;
    const Search& search_;
    InputFiles inputs_;
    std::vector<SearchJob::Output> outputs_;
    OutputContext context_;
    FileNames names_;
    bool is_provisional_ = false;       // The folder is new, and goes again if a failure leaves it empty.
    std::unique_ptr<FileOutput> file_;  // Of a query with further rounds to come.
    ResultCounts counts_;
};

// Every report is finished before any is committed, so a full disk replaces no older file.
class ReportOutputs final : public JobOutput {
public:
    ReportOutputs(const SearchJob& job, const Search& search, const OutputContext& context) {
        const std::vector<ReportFile> reports = job.reports();
        // Folders first, since a file may be meant to lie in one.
        for (const ReportFile& report : reports)
            if (report.is_folder())
                outputs_.push_back(std::make_unique<FolderOutput>(report, job, search, context));
        for (const ReportFile& report : reports)
            if (!report.is_folder())
                outputs_.push_back(std::make_unique<FileOutput>(report, job, search, context));
    }

    void write(std::span<const QueryResult> results) override {
        for (const auto& output : outputs_) output->write(results);
    }

    void finish() override {
        for (const auto& output : outputs_) output->finish();
    }

    void commit() override {
        for (const auto& output : outputs_) output->commit();
    }

    [[nodiscard]] const ResultCounts& counts() const override { return outputs_.front()->counts(); }

private:
    std::vector<std::unique_ptr<JobOutput>> outputs_;
};

class ClassOutput final : public JobOutput {
public:
    ClassOutput(const SearchJob& job, const Search& search, const OutputContext& context)
        : search_(search), classifier_(search), rows_(job.output, context) {
        if (job.class_report) report_.emplace(*job.class_report, context);
        if (job.format.header) rows_.sink()(kClassHeader);
    }

    void write(std::span<const QueryResult> results) override {
        const auto no_progress = rows_.clear_progress();
        for (const QueryResult& result : results) counts_.add(result, search_.options());
        classifier_.write_rows(results, rows_.sink());
        rows_.flush();
    }

    void finish() override {
        counts_.classified = classifier_.tally().classified();
        rows_.flush();
        if (!report_) return;
        report_->sink()(classifier_.kraken_report());
        report_->flush();
    }

    void commit() override {
        rows_.commit();
        if (report_) report_->commit();
    }

    [[nodiscard]] const ResultCounts& counts() const override { return counts_; }

private:
    const Search& search_;
    Classifier classifier_;
    Destination rows_;
    std::optional<Destination> report_;
    ResultCounts counts_;
};

}  // namespace

std::unique_ptr<JobOutput> open_output(const SearchJob& job, const Search& search,
                                       const OutputContext& context) {
    if (job.request.within) return std::make_unique<ClassOutput>(job, search, context);
    return std::make_unique<ReportOutputs>(job, search, context);
}

}  // namespace strandline
