#include "sequence/input/decompression.hpp"

#define ZLIB_CONST
#include <bzlib.h>
#include <fmt/format.h>
#include <lzma.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include <new>

namespace strandline::input {
namespace {

using namespace std::string_view_literals;

constexpr int kMaxLayers = 3;  // A server may compress a compressed file again; a file may contain itself.
constexpr int kMaxWindowBits = 31;  // The most that `zstd --long` asks for, and more than xz does.
constexpr std::size_t kMagicBytes = 4;

struct Step {
    std::size_t consumed, produced;
    bool ended;  // The member's checksum is verified, and all its bytes are out.
};

[[noreturn]] void damaged(std::string_view format, std::string_view cause) {
    throw BadInput(fmt::format("the {} data is damaged ({})", format, cause));
}

// Each codec decodes one member: the output of one run of its compressor.

class Gzip {
public:
    static constexpr std::string_view kName = "gzip";
    static bool starts(std::string_view bytes) { return bytes.starts_with("\x1f\x8b"); }

    Gzip() {
        if (inflateInit2(&stream_, 16 + MAX_WBITS) != Z_OK) throw std::bad_alloc();
    }
    ~Gzip() { inflateEnd(&stream_); }

    Step decode(std::string_view in, std::span<char> out) {
        stream_.next_in = reinterpret_cast<const Bytef*>(in.data());
        stream_.avail_in = in.size();
        stream_.next_out = reinterpret_cast<Bytef*>(out.data());
        stream_.avail_out = out.size();
        const int status = inflate(&stream_, Z_NO_FLUSH);
        if (status == Z_MEM_ERROR) throw std::bad_alloc();
        if (status != Z_OK && status != Z_STREAM_END && status != Z_BUF_ERROR)
            damaged(kName, stream_.msg != nullptr ? stream_.msg : "unknown cause");
        return {in.size() - stream_.avail_in, out.size() - stream_.avail_out, status == Z_STREAM_END};
    }

private:
    z_stream stream_{};
};

class Bzip2 {
public:
    static constexpr std::string_view kName = "bzip2";
    static bool starts(std::string_view bytes) {
        return bytes.size() >= 4 && bytes.starts_with("BZh") && bytes[3] >= '1' && bytes[3] <= '9';
    }

    Bzip2() {
        if (BZ2_bzDecompressInit(&stream_, 0, 0) != BZ_OK) throw std::bad_alloc();
    }
    ~Bzip2() { BZ2_bzDecompressEnd(&stream_); }

    Step decode(std::string_view in, std::span<char> out) {
        stream_.next_in = const_cast<char*>(in.data());
        stream_.avail_in = in.size();
        stream_.next_out = out.data();
        stream_.avail_out = out.size();
        const int status = BZ2_bzDecompress(&stream_);
        if (status == BZ_MEM_ERROR) throw std::bad_alloc();
        if (status != BZ_OK && status != BZ_STREAM_END) damaged(kName, "failed integrity check");
        return {in.size() - stream_.avail_in, out.size() - stream_.avail_out, status == BZ_STREAM_END};
    }

private:
    bz_stream stream_{};
};

class Xz {
public:
    static constexpr std::string_view kName = "xz";
    static bool starts(std::string_view bytes) { return bytes.starts_with("\3757zX"); }

    Xz() {
        if (lzma_stream_decoder(&stream_, 1ULL << kMaxWindowBits, 0) != LZMA_OK) throw std::bad_alloc();
    }
    ~Xz() { lzma_end(&stream_); }

    Step decode(std::string_view in, std::span<char> out) {
        stream_.next_in = reinterpret_cast<const std::uint8_t*>(in.data());
        stream_.avail_in = in.size();
        stream_.next_out = reinterpret_cast<std::uint8_t*>(out.data());
        stream_.avail_out = out.size();
        const lzma_ret status = lzma_code(&stream_, LZMA_RUN);
        if (status == LZMA_MEM_ERROR) throw std::bad_alloc();
        if (status != LZMA_OK && status != LZMA_STREAM_END && status != LZMA_BUF_ERROR)
            damaged(kName, status == LZMA_DATA_ERROR ? "failed integrity check" : "unsupported header");
        return {in.size() - stream_.avail_in, out.size() - stream_.avail_out, status == LZMA_STREAM_END};
    }

private:
    lzma_stream stream_{};
};

class Zstd {
public:
    static constexpr std::string_view kName = "zstd";
    // pzstd begins with a frame that is to be skipped.
    static bool starts(std::string_view bytes) {
        return bytes.starts_with("\x28\xb5\x2f\xfd") ||
               (bytes.size() >= 4 && (bytes[0] & 0xf0) == 0x50 && bytes.substr(1, 3) == "\x2a\x4d\x18");
    }

    Zstd() : context_(ZSTD_createDCtx()) {
        if (context_ == nullptr) throw std::bad_alloc();
        ZSTD_DCtx_setParameter(context_, ZSTD_d_windowLogMax, kMaxWindowBits);
    }
    ~Zstd() { ZSTD_freeDCtx(context_); }

    Step decode(std::string_view in, std::span<char> out) {
        ZSTD_inBuffer source{in.data(), in.size(), 0};
        ZSTD_outBuffer target{out.data(), out.size(), 0};
        const std::size_t status = ZSTD_decompressStream(context_, &target, &source);
        if (ZSTD_getErrorCode(status) == ZSTD_error_memory_allocation) throw std::bad_alloc();
        if (ZSTD_isError(status)) damaged(kName, ZSTD_getErrorName(status));
        return {source.pos, target.pos, status == 0};
    }

private:
    ZSTD_DCtx* context_;
};

// BGZF is gzip in small members, each marked by an extra field "BC". An empty member ends the file.
constexpr std::size_t kBgzfHeaderBytes = 16;

bool starts_bgzf_block(std::string_view bytes) {
    return bytes.size() >= kBgzfHeaderBytes && bytes.starts_with("\x1f\x8b\x08\x04") &&
           bytes.substr(12, 4) == "BC\x02\0"sv;
}

template <class Codec>
class Decompressor final : public ByteSource {
public:
    explicit Decompressor(ByteStream packed) : packed_(std::move(packed)) {}

    std::size_t read(std::span<char> room) override {
        while (member_ || start_member()) {
            const std::string_view in = packed_.peek();
            const Step step = member_->decode(in, room);
            packed_.skip(step.consumed);
            if (step.ended) member_.reset();
            if (step.produced > 0) {
                awaits_end_marker_ = in_bgzf_;
                return step.produced;
            }
            if (in.empty() && !step.ended)
                throw BadInput(
                    fmt::format("the {} data ends too early; is the file truncated?", Codec::kName));
        }
        return 0;
    }

private:
    bool start_member() {
        // Tapes pad the end with zeros. Only xz allows them between members; elsewhere a member was wiped.
        const bool is_padded = packed_.starts_with("\0"sv);
        while (packed_.starts_with("\0"sv)) packed_.skip(1);
        const std::string_view next = packed_.peek(kBgzfHeaderBytes);
        in_bgzf_ = starts_bgzf_block(next);
        if (awaits_end_marker_ && !in_bgzf_)
            throw BadInput("the BGZF data lacks its end marker; is the file truncated?");
        if (next.empty()) return false;
        if (is_padded && !std::is_same_v<Codec, Xz>) damaged(Codec::kName, "zero bytes between its parts");
        if (!Codec::starts(next))
            throw BadInput(
                fmt::format("other data follows the {} data; were unlike files joined?", Codec::kName));
        awaits_end_marker_ = false;
        member_ = std::make_unique<Codec>();
        return true;
    }

    ByteStream packed_;
    std::unique_ptr<Codec> member_;  // Null between members.
    bool in_bgzf_ = false, awaits_end_marker_ = false;
};

template <class Codec>
bool unwrap(ByteStream& stream) {
    if (!Codec::starts(stream.peek(kMagicBytes))) return false;
    stream = ByteStream(std::make_unique<Decompressor<Codec>>(std::move(stream)));
    return true;
}

}  // namespace

ByteStream decompressed(ByteStream stream) {
    int layers = 0;
    while (unwrap<Gzip>(stream) || unwrap<Bzip2>(stream) || unwrap<Xz>(stream) || unwrap<Zstd>(stream))
        if (++layers > kMaxLayers)
            throw BadInput(fmt::format("the file is compressed more than {} times over", kMaxLayers));
    return stream;
}

}  // namespace strandline::input
