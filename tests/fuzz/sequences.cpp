// The input is a sequence file. It is read with the type detected and with DNA trusted, and then masked.
#include <sys/mman.h>

#include "fuzz/checks.hpp"
#include "sequence/masking.hpp"
#include "sequence/reader.hpp"
#include "support/descriptor.hpp"

namespace strandline::fuzz {
namespace {

// Keeps a run short when a small input unpacks to a great deal.
constexpr std::uint64_t kMostLetters = 1 << 18;

void read_sequences(const std::string& path, ReaderOptions options) {
    options.warn = require_one_line;
    options.max_length = kMostLetters;
    SequenceReader reader(path, options);
    std::uint64_t letters = 0;
    for (Sequence sequence; letters < kMostLetters && reader.next(sequence);
         letters += sequence.letters.size()) {
        require(reader.alphabet().has_value(), "a sequence has a type");
        const Alphabet alphabet = reader.alphabet().value_or(Alphabet::protein);
        require_valid(sequence, alphabet);
        require_one_line(sequence.title);
        require(!id_of(sequence.title).empty(), "a sequence has an ID");
        const Letters start =
            Letters(sequence.letters).first(std::min<std::size_t>(sequence.letters.size(), 100));
        if (letters == 0) require_ordered(alphabet == Alphabet::dna ? dust(start) : seg(start), start.size());
    }
}

void try_sequence_file(std::string_view bytes) {
    const Descriptor file(::memfd_create("input", 0));
    require(::write(file.get(), bytes.data(), bytes.size()) == std::ssize(bytes), "the input can be stored");
    const std::string path = "/proc/self/fd/" + std::to_string(file.get());
    may_refuse(Fault::input, [&] { read_sequences(path, {.warn_of_repeated_ids = true}); });
    may_refuse(Fault::input,
               [&] { read_sequences(path, {.alphabet = Alphabet::dna, .trust_alphabet = true}); });
}

}  // namespace
}  // namespace strandline::fuzz

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    strandline::fuzz::try_sequence_file({data, size});
    return 0;
}
