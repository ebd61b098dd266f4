// Reads bytes through a SequenceReader and puts the outcome in a form that is easy to compare.
#pragma once
#include <gtest/gtest.h>

#include <random>

#include "common/scratch_folder.hpp"
#include "sequence/reader.hpp"

namespace strandline::testing {

struct Reading {
    std::string fasta;           // Unwrapped, with lower case as read.
    std::string warning, error;  // Without the file's name.
    std::optional<Alphabet> alphabet;
};

inline Reading read_path(const std::string& path, ReaderOptions options = {}) {
    Reading reading;
    const auto without_path = [&](const std::string& message) {
        EXPECT_TRUE(message.starts_with(path + ":")) << message;
        EXPECT_EQ(message.find('\n'), std::string::npos);
        return message.substr(path.size());
    };
    options.warn = [&](const std::string& message) {
        EXPECT_EQ(reading.warning, "") << "a second warning";
        reading.warning = without_path(message).substr(2);
    };
    try {
        SequenceReader reader(path, options);
        reading.alphabet = reader.alphabet();
        for (Sequence sequence; reader.next(sequence);) {
            std::string text = decode(sequence.letters, reading.alphabet.value_or(Alphabet::protein));
            for (const Interval run : sequence.lowercase)
                for (std::uint32_t i = run.begin; i < run.end; ++i) text.at(i) |= ' ';
            reading.fasta += ">" + sequence.title + "\n" + text + "\n";
        }
    } catch (const Error& error) {
        EXPECT_EQ(error.fault(), Fault::input);
        reading.error = without_path(error.what());
    }
    return reading;
}

inline Reading read_bytes(std::string_view bytes, const ReaderOptions& options = {}) {
    const ScratchFolder folder;
    return read_path(folder.write("data:input", bytes), options);
}

// `warning` is a part of the one expected; without it there must be none.
inline void expect_read(std::string_view bytes, std::string_view fasta, std::string_view warning = "",
                        const ReaderOptions& options = {}) {
    SCOPED_TRACE(bytes.substr(0, 80));
    const Reading reading = read_bytes(bytes, options);
    EXPECT_EQ(reading.error, "");
    EXPECT_TRUE(reading.fasta == fasta) << reading.fasta.substr(0, 300);
    EXPECT_EQ(reading.warning.empty(), warning.empty()) << reading.warning;
    EXPECT_NE(reading.warning.find(warning), std::string::npos) << reading.warning;
}

inline void expect_refused(std::string_view bytes, std::string_view cause,
                           const ReaderOptions& options = {}) {
    const std::string error = read_bytes(bytes, options).error;
    EXPECT_NE(error.find(cause), std::string::npos) << "wanted: " << cause << "\ngot: " << error;
}

inline std::string random_text(std::mt19937& random, std::string_view characters, std::size_t length) {
    std::string text(length, ' ');
    for (char& c : text) c = characters[random() % characters.size()];
    return text;
}

inline std::string repeated(std::string_view text, std::size_t times) {
    std::string result;
    while (times-- > 0) result += text;
    return result;
}

}  // namespace strandline::testing
