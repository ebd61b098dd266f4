#include "index/container_writer.hpp"

namespace strandline {
namespace {

constexpr std::size_t kWriteBytes = 256 * format::kBlockBytes;

}  // namespace

ContainerWriter::ContainerWriter(ByteSink sink, std::uint32_t version, std::shared_ptr<Scratch> scratch,
                                 bool in_background)
    : sink_(std::move(sink)), in_background_(in_background), checksums_(std::move(scratch)) {
    write(format::bytes_of(format::Header{format::kMagic, version, 0}));
}

void ContainerWriter::begin(format::Section section, std::uint32_t flags) {
    end_section();
    directory_.push_back({static_cast<std::uint32_t>(section), flags, body_bytes_, 0});
}

void ContainerWriter::end_section() {
    if (!directory_.empty()) directory_.back().bytes = body_bytes_ - directory_.back().offset;
}

void ContainerWriter::write(std::string_view bytes) {
    body_bytes_ += bytes.size();
    while (!bytes.empty()) {
        const std::string_view part = bytes.substr(0, kWriteBytes - buffer_.size());
        buffer_ += part;
        bytes.remove_prefix(part.size());
        if (buffer_.size() == kWriteBytes) flush();
    }
}

void ContainerWriter::wait() {
    if (written_.valid()) written_.get();
}

void ContainerWriter::flush() {
    wait();
    leaving_.swap(buffer_);
    buffer_.clear();
    // With both policies, a thread that cannot be started leaves the work to wait().
    const auto policy = in_background_ ? std::launch::async | std::launch::deferred : std::launch::deferred;
    written_ = std::async(policy, [this] { hash_and_write(leaving_); });
}

void ContainerWriter::hash_and_write(std::string_view blocks) {
    for (std::size_t offset = 0; offset < blocks.size(); offset += format::kBlockBytes) {
        const std::uint64_t hash = format::hash(blocks.substr(offset, format::kBlockBytes));
        checksums_.put(hash);
        fingerprint_ = format::hash(format::bytes_of(std::array{fingerprint_, hash}));
    }
    sink_(blocks);
}

std::uint64_t ContainerWriter::finish() {
    end_section();
    const std::uint64_t directory_offset = body_bytes_;
    for (const format::DirectoryEntry& entry : directory_) write(format::bytes_of(entry));
    wait();
    hash_and_write(buffer_);

    checksums_.finish();
    for (SpoolReader hashes(checksums_); !hashes.done();)
        sink_(format::bytes_of(hashes.get<std::uint64_t>() ^ fingerprint_));

    format::Footer footer{body_bytes_, directory_offset, fingerprint_, 0};
    footer.checksum = format::hash(format::bytes_of(footer).substr(0, offsetof(format::Footer, checksum)));
    sink_(format::bytes_of(footer));
    return body_bytes_ + checksums_.size() + sizeof footer;
}

}  // namespace strandline
