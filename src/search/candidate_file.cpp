#include "search/candidate_file.hpp"

#include "support/error.hpp"
#include "support/nameless_file.hpp"

namespace strandline {
namespace {

[[noreturn]] void fail(const std::string& action) { throw temporary_file_error(temporary_folder(), action); }

}  // namespace

void CandidateFile::append(List& list, std::span<const Candidate> candidates) {
    if (candidates.empty()) return;
    if (!file_) file_ = open_nameless_file(temporary_folder());
    if (!file_) fail("create");
    if (!write_fully(file_.get(), bytes_, sizeof list, &list) ||
        !write_fully(file_.get(), bytes_ + sizeof list, candidates.size_bytes(), candidates.data()))
        fail("write");
    list = {bytes_, candidates.size(), list.size + candidates.size()};
    bytes_ += sizeof list + candidates.size_bytes();
}

void CandidateFile::read(List list, std::vector<Candidate>& out) const {
    out.resize(out.size() + list.size);
    while (list.size > 0) {
        const List piece = list;
        if (!read_fully(file_.get(), piece.last_offset + sizeof list, piece.last_size * sizeof(Candidate),
                        &out[out.size() - piece.size]) ||
            !read_fully(file_.get(), piece.last_offset, sizeof list, &list))
            fail("read");
    }
}

}  // namespace strandline
