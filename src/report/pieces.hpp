// Cuts results into pieces, which threads format side by side and which are then written in order.
#pragma once
#include <cstddef>
#include <cstdint>
#include <functional>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "report/reporter.hpp"

namespace strandline {

// The alignments begin ... end - 1 of a hit.
struct HitPart {
    const Hit& hit;
    std::size_t rank;  // From 0.
    std::size_t begin, end;

    [[nodiscard]] std::span<const Hsp> hsps() const { return {&hit.hsps[begin], end - begin}; }
    [[nodiscard]] bool opens_hit() const { return begin == 0; }
    [[nodiscard]] bool closes_hit() const { return end == hit.hsps.size(); }
};

// Consecutive alignments of one query: at least one, unless the query has no hits.
struct Piece {
    struct Place {
        std::size_t hit = 0, hsp = 0;
        friend bool operator==(Place, Place) = default;
    };

    const QueryResult& result;
    std::uint64_t earlier_queries;  // Of this report.
    std::size_t section;
    Place begin, end;  // A hit's end is given as the beginning of the next.

    [[nodiscard]] std::vector<HitPart> parts() const;
    [[nodiscard]] bool opens_section() const { return begin == Place{}; }
    [[nodiscard]] bool closes_section() const { return end.hit == result.hits.size(); }
};

// A format goes through a query's hits once in each of its sections. These are the bytes that it writes
// there, roughly and without the titles. They decide only where pieces end.
struct Section {
    std::size_t per_query = 0, per_query_letter = 0, per_alignment = 0, per_column = 0;
};

// The pieces that one thread formats in one go, and the tasks whose output is held together.
using FormatTask = std::vector<Piece>;
using FormatRound = std::span<const FormatTask>;

// Hands over the rounds in order. Each makes a few megabytes at most, and one alignment more.
void cut_into_rounds(std::span<const QueryResult> results, std::uint64_t earlier_queries,
                     std::span<const Section> sections, unsigned threads,
                     const std::function<void(FormatRound)>& take);

template <class Output>
class PiecewiseReporter : public Reporter {
public:
    void write(std::span<const QueryResult> results, ThreadPool& pool) override {
        cut_into_rounds(results, queries_, sections_, pool.size(), [&](FormatRound tasks) {
            std::vector<std::optional<Output>> outputs(tasks.size());
            std::mutex mutex;
            std::size_t emitted = 0;
            bool is_emitting = false;
            pool.for_each(tasks.size(), [&](std::size_t i) {
                Output output;  // Neighbours in `outputs` share cache lines.
                for (const Piece& piece : tasks[i]) append(output, piece);
                std::unique_lock lock(mutex);
                outputs[i] = std::move(output);
                // One thread writes what is ready, while the others go on formatting.
                if (std::exchange(is_emitting, true)) return;
                for (; emitted < outputs.size() && outputs[emitted]; ++emitted) {
                    const std::optional<Output> next = std::exchange(outputs[emitted], std::nullopt);
                    lock.unlock();
                    if (next) emit(*next);
                    lock.lock();
                }
                is_emitting = false;
            });
        });
        queries_ += results.size();
    }

protected:
    explicit PiecewiseReporter(std::vector<Section> sections) : sections_(std::move(sections)) {}

    // For a format whose rows are as wide as each query makes them.
    void set_sections(std::vector<Section> sections) { sections_ = std::move(sections); }

    // By the calls of write() that have returned.
    [[nodiscard]] std::uint64_t queries_written() const { return queries_; }

private:
    // Called from several threads at once.
    virtual void append(Output& out, const Piece& piece) const = 0;
    // Called in order, from one thread at a time, while others append.
    virtual void emit(const Output& output) = 0;

    std::vector<Section> sections_;
    std::uint64_t queries_ = 0;
};

class TextReporter : public PiecewiseReporter<std::string> {
protected:
    TextReporter(std::vector<Section> sections, const ByteSink& out)
        : PiecewiseReporter(std::move(sections)), out_(out) {}

    void emit(const std::string& text) final { out_(text); }

private:
    ByteSink out_;
};

}  // namespace strandline
