#include <hwy/targets.h>

#include "sequence/input/letter_buffer.hpp"
#include "sequence/input/seen_ids.hpp"
#include "sequence/input/text_stream.hpp"
#include "sequence/reading.hpp"

namespace strandline::testing {
namespace {

using namespace std::string_literals;
using input::ByteStream;

constexpr std::string_view kClean = ">a first\nMKVLEEF\n>b\nWHIP\n";

TEST(Fasta, LayoutsGiveTheSameSequencesWithoutAWarning) {
    for (const char* text : {
             ">a first\r\nMKV\r\nLEEF\r\n>b\r\nWHIP\r\n",
             ">a first\rMKV\rLEEF\r>b\rWHIP\r",
             ">a first\r\r\nMKVLEEF\r\r\n>b\nWHIP",
             "\xef\xbb\xbf>a first\nMKVLEEF\n\xef\xbb\xbf>b\nWHIP\n",
             "\n \n>a first\n\nMKV\n\n\nLEEF\n\n>b\n\nWHIP\n\n",
             ">  a first \t\nMKV LEEF \t\n  >b\n\tWHIP\n",
             "; made by hand\n# twice\n>a first\nMKVLEEF\n>b\nWHIP\n\x1a",
             ">a first\nMKVLEEF*\n>b\nWHIP\n**\n",
         })
        expect_read(text, kClean);
}

TEST(Fasta, WhatIsDroppedGetsOneWarning) {
    expect_read("Batch 2, revised\n\n"s.append(kClean), kClean,
                "1 line of text above the first header (on line 1)");
    expect_read("Proteins\n"s.append(kClean), kClean, "1 line of text");
    expect_read(">a first\n 1 MKVL\n 5 EEF 7\n>b\nWHIP\n//\n", kClean, "dropped 3 digits (first on line 2)");
    expect_read(">a first\n--MKV-LEEF\n>b\nW~HIP.\n", kClean, "5 gap marks");
    expect_read(
        ">a first\nMKV\u00a0LE\xa0"
        "EF\n\u200b>b\nWHIP\n",
        kClean, "3 no-break or invisible spaces");
    expect_read(">a first\nMKVL\n#>c\nEEF\n>b\nWHIP\n", kClean,
                "1 comment line among the sequences (on line 3)");
    expect_read(">none\n*\n>a first\nMKV-LEEF\n>b\nWHIP\n>last", kClean,
                "skipped 2 records without a sequence (first 'none' on line 1); dropped 1 gap mark");
    expect_read(">a\nMKVLE\nSecond batch\n", ">a\nMKVLESecondbatch\n", "may be a remark (on line 3)");
    expect_read(">a\nMKVLEEFwhi pmk\n", ">a\nMKVLEEFwhipmk\n");
    expect_read(">a\nMKV?LEEF\n", ">a\nMKVXLEEF\n", "1 'X' or '?' mark");
    expect_read(">a\nACXxGU\n", ">a\nACNnGT\n", "2 'X' or '?' marks");
}

TEST(Fasta, TitlesAndLettersComeBackAsWritten) {
    for (const std::string& title : {"sp|X1|A_B 5'->3' <&> @x"s, "a\tb \u03b2"s, "a one\001b two"s,
                                     "P1;size=3"s, repeated("word ", 100'000) + "end"}) {
        const std::string text = ">" + title + "\nMKuojBZX*LeeF\n";
        expect_read(text, text);
    }
}

TEST(Fasta, LowerCaseRunsAreJoinedAcrossLinesAndGaps) {
    const ScratchFolder folder;
    SequenceReader reader(folder.write("in", ">a\nACgt\nac-g\r\ntACg\n>b\nACGT\n"), {});
    Sequence sequence;
    ASSERT_TRUE(reader.next(sequence));
    EXPECT_EQ(sequence.lowercase, (std::vector<Interval>{{2, 8}, {10, 11}}));
    ASSERT_TRUE(reader.next(sequence));
    EXPECT_TRUE(sequence.lowercase.empty());
    EXPECT_FALSE(reader.next(sequence));
    EXPECT_FALSE(reader.next(sequence));
    expect_read(">a\nMKVLee**\n", ">a\nMKVLee\n");
}

TEST(Fasta, RecordsWithoutANameGetOne) {
    const std::string line = repeated("MKVLEEFWHI", 6);
    expect_read("MKVLEEF", ">sequence_1\nMKVLEEF\n", "'sequence_1'");
    expect_read(line + "\n" + line + "\nMK\n", ">sequence_1\n" + line + line + "MK\n", "no header");
    expect_read("  1 acgtacgtac gtac\n//\n", ">sequence_1\nacgtacgtacgtac\n", "digit");
    expect_read(line + "\n>\nWHIP\n", ">Query_1\n" + line + "\n>Query_2\nWHIP\n", "2 records without an ID",
                {.unnamed_prefix = "Query_"});
    expect_refused("SIINFEKL\nGILGFVFT\nNLVPMVAT\n", "one sequence or many");
    expect_refused(line + "\nMKV\n" + line + "\n", "one sequence or many");
}

TEST(Fasta, DamageIsRefusedWithLineAndRecord) {
    expect_refused(">a\nMKV\nLEEF>b\nWHIP\n", ":3: record 'a': '>' inside a sequence line");
    expect_refused(">a\r HUMAN\nMKVLEEF\r\n", ":1: record 'a': a carriage return stands inside the header");
    expect_refused(">a\r\nMKV\r\n>b x\rWHIP\rerror: timed out\r", ":5: record 'b': ':' cannot be part");
    expect_refused(">a\nMKVLEEF\n\0\0\0\0"s, ":3: record 'a': the byte 0x00");
    expect_refused(">a\0\0\0\nMKVLEEF\n"s, ":1: record 1: there is a zero byte");
    expect_refused(">a\nMKVL\u00c9\n", "the byte 0xc3");
    expect_refused(">a\nACGT\n@r\nACGT\n+\nIIII\n", "'@' cannot be part");
    expect_refused(">a\tMKVLEEF\n>b\tWHIP\n", "no record has a sequence");
    expect_refused("\">a, first\"\nMKVLEEF\n>b\nWHIP\n", "must start with '>'");
}

TEST(Reader, NamesOtherKindsOfFile) {
    const std::vector<std::pair<std::string, std::string>> kinds = {
        {"PK\3\4xxxx", "zip"},
        {std::string(257, '\0') + "ustar\0"s + "00", "tar archive"},
        {"{\\rtf1\\ansi\n>a\\\nMKV}", "RTF"},
        {"\n<!DOCTYPE html>\n<pre>\n>a\nMKV\n</pre>", "HTML"},
        {"LOCUS       X1 4 bp\nORIGIN\n 1 acgt\n//\n", "GenBank"},
        {"ID   X1; SV 1\n", "EMBL"},
        {"##gff-version 3\n##FASTA\n>a\nACGT\n", "GFF"},
        {">P1;CRAB\nalpha crystallin\nMDITIHNP*\n", "PIR"},
        {"CRAM\3\0"s, "samtools fastq"},
        {"\x89SLDB\r\n\x1a", "Strandline database"},
        {"{\"htsget\": {}}", "JSON"},
        {"name,sequence\na,MKV\n", "table"},
        {"a\tMKVLEEF\n", "table"},
        {"P12345\nQ99999\n", "starts with 'P12345'"},
        {"Not Found", "no '>' header"},
        {"Forbidden\n", "no '>' header"},
        {"\1\2\3\0\0\0\7"s, "binary"},
        {repeated("Some more prose.\n", 30) + ">a\nMKV\n", "text document"},
    };
    for (const auto& [bytes, kind] : kinds) expect_refused(bytes, kind);
}

TEST(Reader, ReportsAbsentAndEmptyFiles) {
    const ScratchFolder folder;
    EXPECT_EQ(read_path(folder.path("absent")).error, ": cannot open: No such file or directory");
    EXPECT_EQ(read_path(folder.path(".")).error, ": cannot read: Is a directory");
    for (const char* nothing : {"", "\n\n", "# only this\n"}) expect_read(nothing, "", "holds no sequences");
    EXPECT_EQ(read_bytes("").alphabet, std::nullopt);
    EXPECT_EQ(read_bytes("", {.alphabet = Alphabet::dna}).alphabet, Alphabet::dna);
}

TEST(Reader, DetectsTheType) {
    for (const char* dna :
         {">a\nACGUACGU\n", ">primer\nGGACTACNVGGGTWTCTAAT\n", ">e\n>a\nNNNN\n", ">a\nXXXXXXXXACGT\n"})
        EXPECT_EQ(read_bytes(dna).alphabet, Alphabet::dna) << dna;
    for (const char* protein : {">a\nSIINFEKL\n", ">a\nMKVRDSWA\n", ">a\nGATTACA\n>b\nMKVLEEFWHIP\n"})
        EXPECT_EQ(read_bytes(protein).alphabet, Alphabet::protein) << protein;
    EXPECT_EQ(read_bytes(repeated(">empty\n", 50'000) + ">a\nACGT\n").alphabet, Alphabet::dna);
}

TEST(Reader, DoesNotMixTypesSilently) {
    const std::string dna = ">d\n" + repeated("ACGT", 20) + "\n",
                      protein = ">p\n" + repeated("MKVLE", 20) + "\n";
    expect_read(protein + dna, protein + dna, "1 DNA-like record as protein ('d' on line 3)");
    expect_refused(repeated(dna, 2000) + protein, ":4002: record 'p': 'L' is not a letter of DNA");
    expect_refused(dna + "END\n", "'E' is not a letter of DNA");
    expect_refused(protein, "'L' is not a letter of DNA", {.alphabet = Alphabet::dna});
    expect_refused(dna, "the sequences are DNA", {.alphabet = Alphabet::protein});
    for (const std::string& peptide : {">a\nACGTACGT\n"s, ">a\n" + repeated("GA", 50) + "\n"})
        expect_read(peptide, peptide, "", {.alphabet = Alphabet::protein});
}

TEST(Reader, CanTrustTheStatedType) {
    const std::string dna = ">d\n" + repeated("ACGT", 20) + "\n";
    expect_read(dna, dna, "DNA-like", {.alphabet = Alphabet::protein, .trust_alphabet = true});
    const ReaderOptions trusted{.alphabet = Alphabet::dna, .trust_alphabet = true};
    expect_read(">a\nacEgtPAC*\n", ">a\nacgtAC\n", "dropped 3 letters", trusted);
    expect_read(">a\n", "", "1 record without a sequence", trusted);
}

TEST(Reader, WarnsOfRepeatedIdsIfAsked) {
    const std::string text = ">a one\nMKVL\n>b\nMKVL\n>a two\nWHIP\n";
    expect_read(text, text);
    expect_read(text, text, "1 record with a repeated ID ('a' on line 5)", {.warn_of_repeated_ids = true});

    input::SeenIds seen(1000);
    for (int id = 0; id < 2000; ++id) ASSERT_FALSE(seen.repeats(std::to_string(id)));
    EXPECT_TRUE(seen.repeats("1999"));
    for (int id = 0; id < 1000; ++id) ASSERT_TRUE(seen.repeats(std::to_string(id)));
    EXPECT_FALSE(seen.repeats("1500"));
}

TEST(Fastq, LayoutsGiveTheSameReads) {
    constexpr std::string_view reads = ">r/1 x\nACGTAC\n>r/2\nGGCA\n";
    for (const char* text : {
             "@r/1 x\nACGTAC\n+\nIIIIII\n@r/2\nGGCA\n+\nIIII",
             "@r/1 x\r\nACGTAC \r\n+r/1 x\r\n@IIIII \r\n\r\n@r/2\r\nGGCA\r\n+\r\n+>#;\r\n\r\n",
             "@r/1 x\nACG\nTAC\n+\n@II\n@II\n@r/2\nGGCA\n+\nII\nII\n",
             "@r/1 x\nACGTAC\n+r/1 \nII\n@I\n+I\n@r/2\nGGCA\n+ \n!~\t\n@@\n",
         })
        expect_read(text, reads);
    expect_read("@e\n\n+\n\n@r\nAC.T-A\n+\nIIIIII\n@f\n+\n", ">r\nACNTA\n",
                "2 records without a sequence (first 'e'");
    expect_read("@p\nMKVLEEF*\n+\nIIIIIIII\n", ">p\nMKVLEEF\n");
}

TEST(Fastq, QualitiesArePrintableAndOfTheirOwnRead) {
    for (int byte = 0; byte < 256; ++byte) {
        if (input::is_line_end(byte)) continue;
        std::string qualities(20, 'I');
        qualities[1 + byte % 18] = static_cast<char>(byte);
        const std::string bases = repeated("ACGT", 5),
                          text = ("@a\n" + bases).append("\n+\n").append(qualities) + '\n';
        if (byte >= '!' && byte <= '~')
            expect_read(text, ">a\n" + bases + '\n');
        else
            expect_refused(text, ":4: record 'a': the quality values hold ");
    }
    expect_refused("@a\nACGT\n+\nIIII I\n", "hold a blank");
    expect_refused("@a\nACGT\n+\nIII \n@b x\nACGT\n+\nIIII\n", "record 'a': 4 bases but 3 quality values");
    expect_refused("@a x\nACGT\n+ab x\nIIII\n", ":3: record 'a': the '+' line names another read, 'ab'");
    const std::string bases = repeated("ACGT", ByteStream::kBlock);
    expect_read("@a\n" + bases + "\n+\n" + std::string(bases.size(), '@'), ">a\n" + bases + '\n');
}

TEST(Fastq, EveryCutInsideARecordIsRefused) {
    const std::string first = "@a\nACGT\n+\nIIII\n", second = "@b\nGGCA\n+\nIIII";
    for (std::size_t size = 1; size < second.size(); ++size)
        expect_refused(first + second.substr(0, size), "truncated");
    expect_refused("@a\nACGT\n+\nII\n@b\nGGCA\n+\nIIII\n", "record 'a': 4 bases but 2 quality values");
    expect_refused("@a\nACGT\n+\nIIIII\n", ":4: record 'a': the quality values do not match");
    expect_refused("@a\nACGT\n" + first, "before this one's '+' line");
    expect_refused(first + "GGCA\n+\nIIII\n", ":5: record 2: a FASTQ record must start with '@'");
    expect_refused(first + ">b\nGGCA\n", "a FASTA record follows");
}

// Random records, as FASTA in a random layout and as the clean text.
std::pair<std::string, std::string> random_fasta(std::mt19937& random, std::string_view letters) {
    const std::string line_end = std::array{"\n", "\r\n", "\r"}[random() % 3];
    std::string text, clean;
    while (text.size() < 2 * ByteStream::kBlock) {
        const std::string title = random_text(random, "ab>@|1", 1 + random() % 90);
        std::string sequence = random_text(random, letters, 1 + random() % 3000);
        for (std::size_t i = random() % 4000, left = random() % 200; i < sequence.size() && left > 0; --left)
            sequence[i++] |= ' ';
        text.append(">").append(title).append(line_end);
        for (std::size_t at = 0, width = 1 + random() % 200; at < sequence.size(); at += width)
            text.append(sequence, at, width).append(line_end);
        clean.append(">").append(title).append("\n").append(sequence).append("\n");
    }
    return {text, clean};
}

TEST(Fasta, EveryVectorWidthReadsRandomLayouts) {
    std::mt19937 random(1);
    for (const auto target : hwy::SupportedAndGeneratedTargets()) {
        SCOPED_TRACE(hwy::TargetName(target));
        hwy::SetSupportedTargetsForTest(target);
        for (int round = 0; round < 4; ++round) {
            const auto [text, clean] =
                random_fasta(random, round % 2 ? "ABCDEFGHIJKLMNOPQRSTUVWXYZ" : kDnaLetters);
            expect_read(text, clean);
        }
        for (const char stray : "@[`{!\x01\xc1\xe1")
            expect_refused(">a\nMKVLE"s + stray + "F\n", "cannot be part");
    }
    hwy::SetSupportedTargetsForTest(0);
}

TEST(Reader, AnyByteMayEndTheWindow) {
    const std::string tail = "\r\n>b two\r\nAC\u00a0gt\r\n\r\n>c\rAC\r\n";
    for (std::size_t shift = 0; shift < tail.size() + 8; ++shift) {
        const std::string first = ">a\n" + std::string(ByteStream::kBlock - shift, 'A');
        expect_read(first + tail, first + "\n>b two\nACgt\n>c\nAC\n", "(on line 4)");
        expect_refused(first + tail + "!", ":8: record 'c'");
    }
}

TEST(Limits, LongRecordsAreReadWhole) {
    std::mt19937 random(2);
    const std::string piece = random_text(random, "ACGT", 100'003);
    const std::string text = ">chromosome\nacgt" +
                             repeated(piece, input::LetterBuffer::kLongRecord / piece.size() + 9) +
                             "\n>next\nACGT\n";
    expect_read(text, text);
}

TEST(Limits, AreExact) {
    const std::string title(input::kMaxTextBytes, 't');
    const ReaderOptions options{.alphabet = Alphabet::dna, .trust_alphabet = true, .max_length = 8};
    EXPECT_EQ(read_bytes(">" + title + "\nACGTACGT\n", options).error, "");
    expect_refused(">" + title + "t\nACGT\n", "the title is longer than the limit of 16 MiB", options);
    expect_refused("#" + title + "\n>a\nACGT\n", "the line is longer than the limit", options);
    expect_refused(">a\nACGT\nACGTA\n", "record 'a': the sequence is longer than the limit of 8", options);
}

TEST(Limits, OnlyOneUnbrokenRunOfALetterIsRefused) {
    constexpr std::size_t block = input::LetterBuffer::kBlock;
    input::LetterBuffer buffer(kMaxSequenceLength, 2 * block);
    const auto add_block = [&](Letter letter) {
        std::fill_n(buffer.room(block), block, letter);
        buffer.commit(block);
    };
    for (const Letter letter : {0, 0, 1, 1, 0, 0}) add_block(letter);
    EXPECT_THROW(add_block(0), input::BadInput);
}

}  // namespace
}  // namespace strandline::testing
