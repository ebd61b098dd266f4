// Compression, UTF-16, pipes, SAM and BAM. The formats' own libraries write the files.
#include <bzlib.h>
#include <htslib/bgzf.h>
#include <htslib/sam.h>
#include <lzma.h>
#include <sys/stat.h>
#include <zstd.h>

#include <thread>

#include "sequence/reading.hpp"

namespace strandline::testing {
namespace {

using namespace std::string_literals;

std::string through_htslib(std::string_view text, const char* mode) {
    const ScratchFolder folder;
    BGZF* file = bgzf_open(folder.path("out").c_str(), mode);
    EXPECT_EQ(bgzf_write(file, text.data(), text.size()), text.size());
    EXPECT_EQ(bgzf_close(file), 0);
    return folder.read("out");
}

std::string gzip(std::string_view text) { return through_htslib(text, "wg1"); }
std::string bgzf(std::string_view text) { return through_htslib(text, "w1"); }

std::string unpacked(std::string_view small_bgzf) {
    const ScratchFolder folder;
    BGZF* file = bgzf_open(folder.write("in", small_bgzf).c_str(), "r");
    std::string bytes(BGZF_MAX_BLOCK_SIZE, ' ');
    bytes.resize(bgzf_read(file, bytes.data(), bytes.size()));
    bgzf_close(file);
    return bytes;
}

std::string bzip2(std::string_view text) {
    unsigned size = text.size() + 1000;
    std::string in(text), out(size, ' ');
    EXPECT_EQ(BZ2_bzBuffToBuffCompress(out.data(), &size, in.data(), in.size(), 1, 0, 0), BZ_OK);
    return out.substr(0, size);
}

std::string xz(std::string_view text) {
    std::vector<std::uint8_t> in(text.begin(), text.end()), out(text.size() + 1000);
    std::size_t size = 0;
    EXPECT_EQ(lzma_easy_buffer_encode(0, LZMA_CHECK_CRC64, nullptr, in.data(), in.size(), out.data(), &size,
                                      out.size()),
              LZMA_OK);
    return {out.data(), out.data() + size};
}

std::string zstd(std::string_view text) {
    std::string out(text.size() + 1000, ' ');
    ZSTD_CCtx* context = ZSTD_createCCtx();
    ZSTD_CCtx_setParameter(context, ZSTD_c_checksumFlag, 1);
    out.resize(ZSTD_compress2(context, out.data(), out.size(), text.data(), text.size()));
    ZSTD_freeCCtx(context);
    return out;
}

std::string proteins(std::size_t count) {
    std::mt19937 random(count);
    std::string text;
    for (std::size_t i = 0; i < count; ++i)
        text += ">p" + std::to_string(i) + "\n" + random_text(random, "MKVLEF", 99) + "\n";
    return text;
}

class Compressed : public ::testing::TestWithParam<std::string (*)(std::string_view)> {};
INSTANTIATE_TEST_SUITE_P(, Compressed, ::testing::Values(gzip, bgzf, bzip2, xz, zstd));

TEST_P(Compressed, IsReadWholeJoinedPaddedOrPackedAgain) {
    const auto pack = GetParam();
    const std::string large = proteins(3000), small = proteins(2);
    expect_read(pack(large) + pack("") + pack(small) + std::string(512, '\0'), large + small);
    expect_read(gzip(pack(small)), small);
    expect_read(pack(""), "", "no sequences");
    expect_refused(pack(small) + small, "other data follows");
    if (pack != xz) expect_refused(pack(small) + std::string(40, '\0') + pack(small), "zero bytes between");
    expect_refused(pack(pack(pack(pack(small)))), "more than 3 times");
}

TEST_P(Compressed, EveryCutIsRefused) {
    const std::string packed = GetParam()(proteins(2));
    for (std::size_t size = 4; size < packed.size(); ++size)
        expect_refused(packed.substr(0, size), "truncated");
}

TEST_P(Compressed, NoFlippedBitChangesTheSequences) {
    const std::string text = proteins(2), packed = GetParam()(text);
    for (std::size_t at = 0; at < packed.size(); ++at) {
        std::string damaged = packed;
        damaged[at] ^= static_cast<char>(1 << at % 8);
        const Reading reading = read_bytes(damaged);
        EXPECT_TRUE(!reading.error.empty() || reading.fasta == text) << "byte " << at;
    }
}

TEST(Bgzf, NeedsItsEndMarkerBeforeOtherGzipDataToo) {
    const std::string packed = bgzf(proteins(2));
    expect_refused(packed.substr(0, packed.size() - 28) + gzip(proteins(1)), "lacks its end marker");
}

TEST(Zstd, MayStartWithASkippableFrame) {
    expect_read("\x50\x2a\x4d\x18\2\0\0\0xx"s + zstd(proteins(2)), proteins(2));
}

std::string utf16(std::u16string_view text, bool big_endian) {
    std::string bytes;
    for (const char16_t unit : text)
        for (const bool high : {big_endian, !big_endian}) bytes += static_cast<char>(high ? unit >> 8 : unit);
    return bytes;
}

TEST(Utf16, IsReadInEitherOrderWithOrWithoutAMark) {
    const std::u16string text = u">a \u03b2\u20ac\U0001f9ec\r\nMKVL\r\n";
    constexpr std::string_view clean = ">a \u03b2\u20ac\U0001f9ec\nMKVL\n";
    for (const bool big_endian : {false, true}) {
        const std::string marked = utf16(u"\ufeff" + text, big_endian);
        expect_read(utf16(text, big_endian), clean);
        expect_read(gzip(repeated(marked, 8000)), repeated(clean, 8000));
        expect_refused(marked + "M", "ends inside a character");
        expect_refused(marked + utf16(std::u16string{0xd800, 'M'}, big_endian), "surrogate");
    }
    expect_refused("\xff\xfe\0\0>\0\0\0"s, "UTF-32");
}

TEST(Pipe, MayDeliverAFewBytesAtATime) {
    const ScratchFolder folder;
    const std::string path = folder.path("pipe"), text = proteins(20);
    ASSERT_EQ(::mkfifo(path.c_str(), 0600), 0);
    for (const std::string& bytes : {text, bgzf(text), xz(text)}) {
        std::thread writer([&] {
            std::ofstream pipe(path, std::ios::binary);
            for (const char byte : bytes) pipe.put(byte).flush();
        });
        EXPECT_EQ(read_path(path).fasta, text);
        writer.join();
    }
}

std::string bam_of(std::string_view sam, const char* mode = "wb") {
    const ScratchFolder folder;
    samFile* in = sam_open(folder.write("in.sam", sam).c_str(), "r");
    samFile* out = sam_open(folder.path("out").c_str(), mode);
    sam_hdr_t* header = sam_hdr_read(in);
    bam1_t* record = bam_init1();
    EXPECT_EQ(sam_hdr_write(out, header), 0);
    while (sam_read1(in, header, record) >= 0) EXPECT_GE(sam_write1(out, header, record), 0);
    bam_destroy1(record);
    sam_hdr_destroy(header);
    sam_close(in);
    sam_close(out);
    return folder.read("out");
}

constexpr const char* kSamHeader = "@HD\tVN:1.6\n@SQ\tSN:ref\tLN:1000\n";

std::string unaligned(const std::string& name, const std::string& bases, const std::string& qualities = "*") {
    return name + "\t4\t*\t0\t0\t*\t*\t0\t0\t" + bases + "\t" + qualities + "\n";
}

TEST(SamAndBam, GiveEachReadOnceAsItWasSequenced) {
    std::mt19937 random(3);
    const std::string bases = random_text(random, kDnaLetters, 300'001);
    const std::string lines =
        "forward\t0\tref\t1\t60\t5M\t*\t0\t0\tAACGT\t*IIII\tNM:i:0\n"
        "reverse\t16\tref\t1\t60\t2S4M\t*\t0\t0\tAACRTN\t*\n"
        "reverse\t272\tref\t9\t0\t6M\t*\t0\t0\t*\t*\n"
        "forward\t2048\tref\t9\t60\t2H3M\t*\t0\t0\tCGT\tIII\n" +
        unaligned("long", bases);
    const std::string reads = ">forward\nAACGT\n>reverse\nNAYGTT\n>long\n" + bases + "\n";
    const std::string sam = kSamHeader + lines, bam = bam_of(sam);
    for (const std::string& bytes : {sam, lines, zstd(sam), bam, bam_of(sam, "wb0")})
        expect_read(bytes, reads);
    expect_read(bam + bam, reads + reads);
    expect_read(unaligned("long", bases), ">long\n" + bases + "\n");
    expect_read("#r\t4\t*\t0\t0\t*\t*\t0\t0\tACGT\t*\n", ">#r\nACGT\n");
    expect_read("r\t16\tref\t1\t60\t5M\t*\t0\t0\taaCGG\t*\r\n", ">r\nCCGtt\n");
}

TEST(SamAndBam, SayWhatIsMissing) {
    const std::string partial =
        kSamHeader + unaligned("none", "*") + "cut\t0\tref\t1\t60\t2H3M\t*\t0\t0\tCGT\t*\n";
    const std::string relative = kSamHeader + unaligned("same", "AC=T");
    for (const bool binary : {false, true}) {
        const auto file = [&](const std::string& sam) { return binary ? bam_of(sam) : sam; };
        expect_read(file(partial), ">cut\nCGT\n", "1 record without a sequence ('none'");
        expect_read(file(partial), ">cut\nCGT\n", "1 hard-clipped read ('cut'");
        expect_read(file(kSamHeader), "", "no sequences");
        expect_refused(file(relative), "record 'same': '=' stands for a base of the reference");
        expect_refused(file(partial), "hold DNA", {.alphabet = Alphabet::protein});
    }
}

TEST(SamAndBam, EveryCutInsideARecordIsRefused) {
    const std::string line = unaligned("read", "ACGTA", "IIIII");
    for (std::size_t size = 1; size + 1 < line.size(); ++size)
        expect_refused(kSamHeader + line.substr(0, size), "truncated");
    expect_refused(kSamHeader + "r\tx"s + line.substr(6), ":3: record 'r': the SAM flags 'x'");

    const std::string header = unpacked(bam_of(kSamHeader)), raw = unpacked(bam_of(kSamHeader + line));
    expect_read(raw, ">read\nACGTA\n");
    for (std::size_t size = header.size() + 1; size < raw.size(); ++size)
        expect_refused(bgzf(raw.substr(0, size)), "truncated");
    std::string lying = raw;
    lying[header.size() + 23] = '\x7f';  // The highest byte of the number of bases.
    expect_refused(bgzf(lying), "shorter than its parts");
}

}  // namespace
}  // namespace strandline::testing
