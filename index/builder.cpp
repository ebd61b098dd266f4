#include "index/builder.hpp"

#include <fmt/format.h>

#include <optional>
#include <unordered_map>

#include "index/container_writer.hpp"
#include "index/id_keys.hpp"
#include "index/intake.hpp"
#include "index/merge.hpp"
#include "index/taxon_intake.hpp"
#include "scan/chunk_source.hpp"
#include "support/memory.hpp"
#include "support/output_file.hpp"
#include "support/paths.hpp"

namespace strandline {
namespace {

using format::Section;

// Batches, spools, the merge's buffers and any tables of taxa each get this much. A last share is the rest of
// the program's.
std::uint64_t memory_share(const BuildOptions& options) {
    return (options.memory > 0 ? options.memory : allocatable_memory()) / (options.taxa.read_tables ? 5 : 4);
}

void write_section(Section section, const Spool& content, std::uint32_t version, ContainerWriter& file) {
    if (content.size() == 0 && !format::is_mandatory(section, version)) return;
    file.begin(section);
    if (version > 1 || (section != Section::ambiguities && section != Section::lowercase))
        return content.copy_to([&](std::string_view bytes) { file.write(bytes); });
    for (SpoolReader reader(content); !reader.done();)
        file.write(format::bytes_of(format::converted<format::NarrowStretch>(reader.get<format::Stretch>())));
}

class Builder {
public:
    Builder(const BuildOptions& options, const std::string& spill_folder, ThreadPool& pool)
        : options_(options),
          pool_(pool),
          share_(memory_share(options)),
          scratch_(std::make_shared<Scratch>(share_, spill_folder)),
          intake_(scratch_),
          taxa_(options, share_, scratch_) {}

    [[nodiscard]] const std::shared_ptr<Scratch>& scratch() const { return scratch_; }

    BuildTotals read(const SequenceStream& next) {
        const auto next_with_taxa = [&](Sequence& sequence) {
            if (!next(sequence)) return false;
            taxa_.add(sequence);
            return true;
        };
        take_in(next_with_taxa, options_, share_, intake_, pool_);
        taxa_.finish([this](std::uint64_t position) { return title_at(position); });
        return {intake_.sequences, intake_.letters, 0};
    }

    // The letters go straight to the file, while the other sections are made beside them. Returns its size.
    std::uint64_t write(const ByteSink& sink) {
        reduce_runs(intake_.runs, options_.alphabet, share_, scratch_, pool_);
        Spool lengths(scratch_), ambiguities(scratch_), lowercase(scratch_), positions(scratch_),
            entries(scratch_), ids(scratch_);
        const Merge merge(intake_.runs, options_.alphabet, share_, scratch_, lengths);
        std::uint32_t version = options_.least_version;
        while (intake_.letters > format::max_letter_count(version)) ++version;
        ContainerWriter file(sink, version, scratch_, pool_.size() > 1);
        write_summary(file);
        const std::array<std::function<void()>, 6> tasks = {
            [&] { write_letters(merge, file); },
            [&] { write_ids(merge, ids); },
            [&] { write_entries(lengths, entries); },
            [&] { merge.positions(positions); },
            [&] { merge.stretches(&SortedRun::ambiguities, ambiguities); },
            [&] { merge.stretches(&SortedRun::lowercase, lowercase); }};
        pool_.for_each(tasks.size(), [&](std::size_t i) { tasks[i](); });
        if (repeated_id_ && options_.warn)
            options_.warn(
                fmt::format("some IDs name more than one sequence, such as '{:.200}'", *repeated_id_));

        for (const auto& [section, spool] : {std::pair{Section::lengths, &lengths},
                                             {Section::ambiguities, &ambiguities},
                                             {Section::lowercase, &lowercase},
                                             {Section::positions, &positions},
                                             {Section::entries, &entries},
                                             {Section::titles, &intake_.titles},
                                             {Section::ids, &ids}}) {
            spool->finish();
            write_section(section, *spool, version, file);
        }
        taxa_.write(file);
        return file.finish();
    }

private:
    void write_summary(ContainerWriter& file) const {
        file.begin(Section::summary);
        file.write(format::bytes_of(
            format::Summary{static_cast<std::uint8_t>(options_.alphabet), options_.parse_ids}));
        file.write(options_.title);
    }

    void write_letters(const Merge& merge, ContainerWriter& file) const {
        file.begin(Section::letters);
        const std::uint64_t total = packed_bytes(intake_.letters, options_.alphabet);
        std::uint64_t left = total;
        merge.letters([&](std::string_view padded) {
            const std::string_view bytes = padded.substr(0, left);
            file.write(bytes);
            left -= bytes.size();
            if (options_.on_writing && !bytes.empty())
                options_.on_writing(static_cast<double>(total - left) / total);
        });
    }

    // Subjects of one length are numbered in input order.
    void write_entries(const Spool& lengths, Spool& entries) const {
        std::unordered_map<std::uint32_t, std::uint64_t> next_subject;
        std::uint64_t subjects = 0;
        for (SpoolReader reader(lengths); !reader.done();) {
            const auto run = reader.get<format::LengthCount>();
            next_subject[run.length] = subjects;
            subjects += run.count;
        }
        for (SpoolReader reader(intake_.records); !reader.done();) {
            const auto record = reader.get<InputRecord>();
            entries.put(format::Entry{next_subject[record.length]++, record.title_end});
        }
    }

    void write_ids(const Merge& merge, Spool& ids) {
        const std::uint64_t mask = format::position_mask(intake_.sequences);
        std::optional<HashedKey> last;
        merge.keys([&](const HashedKey& key) {
            ids.put((key.hash & ~mask) | (key.position & mask));
            if (!repeated_id_ && last && last->hash == key.hash && key.position < HashedKey::kAlias)
                compare_ids(title_at(last->position), title_at(key.position));
            last = key;
        });
    }

    // Equal hashes are no proof.
    void compare_ids(std::string_view first_title, std::string_view second_title) {
        const IdKeys keys{options_.alphabet, options_.parse_ids};
        if (keys.of_title(first_title).front() == keys.of_title(second_title).front())
            repeated_id_ = id_of(second_title);
    }

    [[nodiscard]] std::uint64_t title_end(std::uint64_t position) const {
        InputRecord record{};
        intake_.records.read(position * sizeof record, sizeof record, &record);
        return record.title_end;
    }

    [[nodiscard]] std::string title_at(std::uint64_t position) const {
        const std::uint64_t begin = position > 0 ? title_end(position - 1) : 0;
        std::string title(title_end(position) - begin, ' ');
        intake_.titles.read(begin, title.size(), title.data());
        return title;
    }

    const BuildOptions& options_;
    ThreadPool& pool_;
    std::uint64_t share_;
    std::shared_ptr<Scratch> scratch_;
    Intake intake_;
    TaxonIntake taxa_;
    std::optional<std::string> repeated_id_;
};

// The database's own folder has room for its like, whereas /tmp is often small or in memory.
std::string spill_folder_for(const OutputFile& output) {
    return output.is_staged() ? resolved(output.path()).parent_path() : "";
}

}  // namespace

BuildTotals build_database(const SequenceStream& next, const std::string& path, const BuildOptions& options,
                           ThreadPool& pool) {
    OutputFile output(path);
    Builder builder(options, spill_folder_for(output), pool);
    BuildTotals totals = builder.read(next);
    if (totals.sequences == 0) return totals;
    totals.file_bytes = builder.write(output.sink());
    output.commit();
    return totals;
}

std::unique_ptr<DatabaseFile> build_temporary_database(const SequenceStream& next,
                                                       const BuildOptions& options, ThreadPool& pool) {
    Builder builder(options, "", pool);
    builder.read(next);
    auto file = std::make_unique<Spool>(builder.scratch());
    builder.write([&](std::string_view bytes) { file->write(bytes); });
    file->finish();
    return open_database_file(std::move(file), "temporary database", {.memory = options.memory});
}

}  // namespace strandline
