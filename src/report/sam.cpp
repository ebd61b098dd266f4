// SAM and BAM. htslib only ever gets descriptors: it would take some file names for URLs.
#include <fmt/format.h>
#include <htslib/bgzf.h>
#include <htslib/hfile.h>
#include <htslib/hts_log.h>
#include <htslib/kstring.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <system_error>
#include <tuple>
#include <unordered_set>
#include <utility>

#include "report/formats.hpp"
#include "report/labels.hpp"
#include "report/pieces.hpp"
#include "report/sam_header.hpp"
#include "report/sam_record.hpp"
#include "support/error.hpp"
#include "support/nameless_file.hpp"

namespace strandline {
namespace {

template <auto release>
struct Releaser {
    void operator()(auto* resource) const { release(resource); }
};
template <class Resource, auto release>
using Owned = std::unique_ptr<Resource, Releaser<release>>;

void check(bool succeeded, std::string_view name) {
    if (succeeded) return;
    throw Error(Fault::output,
                fmt::format("{}: cannot write: {}", name, std::generic_category().message(errno)));
}

constexpr std::string_view kBuffer = "buffer for SAM or BAM";

// htslib writes to a file in memory, from which the bytes are passed on. Closing an unfinished BAM thus adds
// no end marker to the output, and every kind of output works as it does for the other formats.
class SamFile {
public:
    SamFile(const OutputFormat& format, const std::vector<SamReference>& references,
            const ReportContext& context, const ByteSink& out)
        : out_(out), buffer_(memfd_create("sam", MFD_CLOEXEC)), header_(sam_hdr_init()) {
        check(static_cast<bool>(buffer_), kBuffer);
        const bool is_bam = format.kind == FormatKind::bam;
        for (const SamReference& reference : references)
            if (is_bam && reference.length > INT32_MAX)
                throw Error(Fault::usage,
                            fmt::format("'{}' is too long for BAM, which ends at 2^31 - 1 bases; use SAM",
                                        reference.id));
        hts_set_log_level(HTS_LOG_OFF);  // Failures are thrown.
        const std::string text = sam_header_text(references, context.command_line);
        check(header_ && sam_hdr_add_lines(header_.get(), text.data(), text.size()) == 0, kBuffer);
        Owned<hFILE, hclose_abruptly> stream(hdopen(dup(buffer_.get()), "w"));
        check(stream != nullptr, kBuffer);
        file_.reset(hts_hopen(stream.get(), "report", is_bam ? "wb" : "w"));
        check(file_ != nullptr, kBuffer);
        std::ignore = stream.release();  // file_ owns it now.
        check(sam_hdr_write(file_.get(), header_.get()) == 0, kBuffer);
    }

    // htslib moves a CIGAR of more than 65,535 operations to BAM's tag CG.
    void write(const SamRecord& record) {
        check(sam_write1(file_.get(), header_.get(), record.get()) >= 0, kBuffer);
        waiting_bytes_ += sizeof(bam1_t) + record.get()->l_data;
        if (waiting_bytes_ >= kBlockBytes) pass_on();
    }

    // The record as a line of SAM. Several threads may call it, also once the file is closed.
    void append_line(std::string& out, const SamRecord& record) const {
        kstring_t line = KS_INITIALIZE;
        const std::unique_ptr<kstring_t, void (*)(kstring_t*)> owner(&line, ks_free);
        check(sam_format1(header_.get(), record.get(), &line) >= 0, kBuffer);
        out.append(line.s, line.l) += '\n';
    }

    void close() {
        check(hts_close(file_.release()) == 0, kBuffer);
        pass_on();
    }

private:
    static constexpr std::size_t kBlockBytes = 1 << 16;

    void pass_on() {
        std::string block(kBlockBytes, ' ');
        for (off_t position = 0;;) {
            const ssize_t size = pread(buffer_.get(), block.data(), block.size(), position);
            check(size >= 0, kBuffer);
            if (size == 0) break;
            out_(std::string_view(block).substr(0, size));
            position += size;
        }
        // htslib's descriptor shares the position.
        check(ftruncate(buffer_.get(), 0) == 0 && lseek(buffer_.get(), 0, SEEK_SET) == 0, kBuffer);
        waiting_bytes_ = 0;
    }

    ByteSink out_;
    Descriptor buffer_;
    std::size_t waiting_bytes_ = 0;
    Owned<sam_hdr_t, sam_hdr_destroy> header_;
    Owned<htsFile, hts_close> file_;
};

constexpr Section kRecords{.per_query = 256, .per_query_letter = 2, .per_alignment = 256, .per_column = 2};

std::vector<SamReference> subject_references(const ReportContext& context) {
    const SubjectCatalog& subjects = context.subjects->catalog();
    if (context.subjects->totals().count > INT32_MAX)
        throw Error(Fault::usage, "SAM and BAM cannot name more than 2^31 - 1 subjects; use --outfmt 6");
    std::vector<SamReference> references;
    for (const std::uint64_t subject : context.subjects->in_input_order()) {
        // A BLAST database may hold an empty sequence, which SAM forbids.
        const auto length = std::max<std::uint32_t>(subjects.letters_of(subject).size(), 1);
        const Label label = subject_label(subject, references.size(), context);
        references.push_back({std::string(label.versioned()), length});
    }
    return references;
}

// The usual way round: queries are the reads.
void append_query_records(std::vector<SamRecord>& records, const Piece& piece, const ReportContext& context,
                          bool with_letters) {
    const Letters letters = piece.result.query.letters;
    const SamRead read{sam_read_name(query_label(piece.result, context).versioned()),
                       static_cast<std::uint32_t>(letters.size()), true, letters};
    if (piece.result.hits.empty()) records.emplace_back(with_letters).set_unaligned(read);
    bool is_primary = piece.opens_section();
    for (const HitPart& part : piece.parts()) {
        const auto reference = static_cast<std::int32_t>(part.hit.input_position);
        for (const Hsp& hsp : part.hsps())
            records.emplace_back(with_letters)
                .set_aligned(read, hsp, reference, std::exchange(is_primary, false));
    }
}

class SamReporter final : public TextReporter {
public:
    SamReporter(const OutputFormat& format, ReportContext context, const ByteSink& out)
        : TextReporter({kRecords}, out),
          context_(std::move(context)),
          header_(format, subject_references(context_), context_, out),
          with_letters_(format.with_letters) {
        header_.close();
    }

    void finish() override {}

private:
    void append(std::string& out, const Piece& piece) const override {
        std::vector<SamRecord> records;
        append_query_records(records, piece, context_, with_letters_);
        for (const SamRecord& record : records) header_.append_line(out, record);
    }

    ReportContext context_;
    SamFile header_;
    bool with_letters_;
};

// The records are made on the pool; htslib compresses them on the thread that writes.
class BamReporter final : public PiecewiseReporter<std::vector<SamRecord>> {
public:
    BamReporter(const OutputFormat& format, ReportContext context, const ByteSink& out)
        : PiecewiseReporter({kRecords}),
          context_(std::move(context)),
          file_(format, subject_references(context_), context_, out),
          with_letters_(format.with_letters) {}

    void finish() override { file_.close(); }

private:
    void append(std::vector<SamRecord>& records, const Piece& piece) const override {
        append_query_records(records, piece, context_, with_letters_);
    }

    void emit(const std::vector<SamRecord>& records) override {
        for (const SamRecord& record : records) file_.write(record);
    }

    ReportContext context_;
    SamFile file_;
    bool with_letters_;
};

struct SubjectRecord {
    std::uint64_t input_position;
    SamRecord record;
};

// BLAST's default. The header must name every query, so the records wait in a temporary file.
class QueriesAsReferences final : public PiecewiseReporter<std::vector<SubjectRecord>> {
public:
    QueriesAsReferences(OutputFormat format, ReportContext context, const ByteSink& out)
        : PiecewiseReporter({kRecords}),
          format_(std::move(format)),
          context_(std::move(context)),
          out_(out),
          temporary_(open_nameless_file(temporary_folder())) {
        check(static_cast<bool>(temporary_), kTemporary);
        open_waiting("w1");
    }

    void write(std::span<const QueryResult> results, ThreadPool& pool) override {
        for (const QueryResult& result : results)
            references_.push_back({std::string(query_label(result, context_).versioned()),
                                   static_cast<std::uint32_t>(result.query.letters.size())});
        PiecewiseReporter::write(results, pool);
    }

    void finish() override {
        check(bgzf_close(waiting_.release()) == 0, kTemporary);
        check(lseek(temporary_.get(), 0, SEEK_SET) == 0, kTemporary);
        open_waiting("r");
        SamFile file(format_, references_, context_, out_);
        const SamRecord record(format_.with_letters);
        int status = 0;
        while ((status = bam_read1(waiting_.get(), record.get())) >= 0) file.write(record);
        check(status == -1, kTemporary);  // The end of the file.
        file.close();
    }

private:
    static constexpr std::string_view kTemporary = "temporary file";

    void append(std::vector<SubjectRecord>& records, const Piece& piece) const override {
        for (const HitPart& part : piece.parts()) {
            const Hit& hit = part.hit;
            const SamRead read{sam_read_name(subject_label(hit, context_).versioned()), hit.length, false};
            for (const Hsp& hsp : part.hsps()) {
                records.push_back({hit.input_position, SamRecord(format_.with_letters)});
                records.back().record.set_aligned(read, hsp, static_cast<std::int32_t>(piece.earlier_queries),
                                                  false);
            }
        }
    }

    // Only here is it known which record is a subject's first.
    void emit(const std::vector<SubjectRecord>& records) override {
        for (const auto& [subject, record] : records) {
            if (have_primary_.insert(subject).second) record.get()->core.flag &= ~BAM_FSECONDARY;
            check(bam_write1(waiting_.get(), record.get()) >= 0, kTemporary);
        }
    }

    void open_waiting(const char* mode) {
        waiting_.reset(bgzf_dopen(dup(temporary_.get()), mode));
        check(waiting_ != nullptr, kTemporary);
    }

    OutputFormat format_;
    ReportContext context_;
    ByteSink out_;
    std::vector<SamReference> references_;
    std::unordered_set<std::uint64_t> have_primary_;  // Subjects, by input position.
    Descriptor temporary_;
    Owned<BGZF, bgzf_close> waiting_;
};

}  // namespace

std::unique_ptr<Reporter> make_sam_reporter(const OutputFormat& format, const ReportContext& context,
                                            const ByteSink& out) {
    if (context.options.mode != SearchMode::blastn)
        throw Error(Fault::usage,
                    fmt::format("SAM and BAM hold only alignments of DNA with DNA, not those of a {} search",
                                program_name(context.options.mode)));
    if (format.kind == FormatKind::bam && context.screen.is_terminal)
        throw Error(Fault::usage, "BAM is not written to a terminal; give a file with -o, or choose SAM");
    if (!format.subjects_are_references) return std::make_unique<QueriesAsReferences>(format, context, out);
    if (format.kind == FormatKind::bam) return std::make_unique<BamReporter>(format, context, out);
    return std::make_unique<SamReporter>(format, context, out);
}

}  // namespace strandline
