// Writes a file that has a list for each sequence (.pos, .pot): their count, where each ends, and the lists.
#pragma once
#include <cstdint>
#include <string_view>

#include "index/spool.hpp"
#include "support/output_file.hpp"

namespace strandline::blast::writing {

class ListFile {
public:
    // The ends count units of so many bytes.
    ListFile(const std::shared_ptr<Scratch>& scratch, std::size_t unit)
        : ends_(scratch), lists_(scratch), unit_(unit) {}

    void append(std::string_view bytes) { lists_.write(bytes); }
    void end_list() { ends_.put<std::uint64_t>(lists_.size() / unit_); }

    void write(OutputFile& file) {
        file.write(format::bytes_of<std::uint64_t>(ends_.size() / sizeof(std::uint64_t)));
        for (Spool* part : {&ends_, &lists_}) {
            part->finish();
            part->copy_to(file.sink());
        }
        file.finish();
    }

private:
    Spool ends_, lists_;
    std::size_t unit_;
};

}  // namespace strandline::blast::writing
