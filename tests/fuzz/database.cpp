// The input is a Strandline database. It is read as it is, and again with its checksums made right, since
// those stop accidents but not a file that was made to do harm.
#include "index/database_file.hpp"

#include "fuzz/checks.hpp"
#include "fuzz/taxonomy_checks.hpp"
#include "index/format.hpp"
#include "taxonomy/links.hpp"

namespace strandline::fuzz {
namespace {

class BytesInMemory final : public RandomAccessBytes {
public:
    explicit BytesInMemory(std::string_view bytes) : bytes_(bytes) {}
    [[nodiscard]] std::uint64_t size() const override { return bytes_.size(); }
    void read(std::uint64_t offset, std::size_t bytes, void* out) const override {
        require(offset <= size() && bytes <= size() - offset, "reads stay within the file");
        bytes_.copy(static_cast<char*>(out), bytes, offset);
    }

private:
    std::string_view bytes_;
};

std::string resealed(std::string_view file) {
    format::Footer footer{};
    if (file.size() < sizeof footer) return "";
    file.copy(reinterpret_cast<char*>(&footer), sizeof footer, file.size() - sizeof footer);
    const std::string_view body = file.substr(0, footer.body_bytes);
    std::string sealed(body);
    for (std::size_t at = 0; at < body.size(); at += format::kBlockBytes)
        sealed += format::bytes_of(format::hash(body.substr(at, format::kBlockBytes)) ^ footer.fingerprint);
    footer.body_bytes = body.size();
    footer.checksum = format::hash(format::bytes_of(footer).substr(0, offsetof(format::Footer, checksum)));
    return sealed.append(format::bytes_of(footer));
}

void read_subject(const Database& database, std::uint64_t subject) {
    const Range letters = database.letters_of(subject);
    Sequence sequence{database.title(subject), std::vector<Letter>(letters.size()),
                      database.lowercase(letters)};
    database.read(letters, sequence.letters.data());
    require_valid(sequence, database.alphabet());
    const std::vector<TaxonId> taxa = distinct_taxa(database.headers(subject).taxa);
    require(!taxa.empty() && taxa.back() <= kMaxTaxon, "taxa are in range");
    require(database.input_position(subject) < database.totals().count, "positions are in range");
    for (const std::uint64_t found : database.find(id_of(sequence.title)))
        require(found < database.totals().count, "found subjects exist");
}

// A part that is damaged must not hide the others, so each is tried on its own.
void read_database(std::string_view file) {
    const auto database = open_database_file(std::make_unique<BytesInMemory>(file), "database");
    for (std::uint64_t subject = 0; subject < database->totals().count; ++subject)
        may_refuse(Fault::database, [&] { read_subject(*database, subject); });
    may_refuse(Fault::database, [&] {
        std::vector<std::byte> packed(packed_bytes(database->totals().letters, database->alphabet()));
        database->read_packed({0, database->totals().letters}, packed.data());
        for (std::uint64_t position = 0; position < database->totals().count; ++position)
            require(database->subject_at(position) < database->totals().count, "listed subjects exist");
    });
    may_refuse(Fault::database, [&] {
        database->for_each_taxon([&](std::uint64_t position, TaxonId taxon) {
            require(position < database->totals().count && taxon <= kMaxTaxon, "visited taxa are in range");
        });
        use_taxonomy(database->taxonomy());
    });
    ThreadPool pool(1);
    database->verify(pool);
}

}  // namespace
}  // namespace strandline::fuzz

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    using namespace strandline::fuzz;
    for (const std::string& file : {std::string(data, size), resealed({data, size})})
        may_refuse(strandline::Fault::database, [&] { read_database(file); });
    return 0;
}
