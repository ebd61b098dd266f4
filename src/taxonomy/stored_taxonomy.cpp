#include "taxonomy/stored_taxonomy.hpp"

#include <algorithm>
#include <bit>

#include "support/error.hpp"
#include "support/letter_case.hpp"

namespace strandline {
namespace {

using stored_taxa::Field;

// Lines of a kind that is unknown are for later releases.
void add_line(Field field, std::string_view text, TaxonRecord& record) {
    if (field == Field::rank) record.rank = text;
    if (field == Field::name) record.name = text;
    if (field == Field::common_name) record.common_name = text;
    if (field == Field::blast_name) record.blast_name = text;
    if (field == Field::superkingdom) record.superkingdom = text;
    if (field == Field::synonym) record.synonyms.emplace_back(text);
}

}  // namespace

StoredTaxonomy::StoredTaxonomy(Reader read, std::uint64_t size, std::string name)
    : read_(std::move(read)), name_(std::move(name)) {
    if (size < sizeof head_) damaged("ends too soon");
    read_(0, sizeof head_, &head_);
    nodes_ = {sizeof head_, sizeof head_ + head_.node_count * sizeof(Node)};
    numbers_ = {nodes_.end, nodes_.end + head_.number_count * sizeof(Key)};
    names_ = {numbers_.end, numbers_.end + head_.name_count * sizeof(Key)};
    text_ = {names_.end, size};
    if (text_.begin > size) damaged("ends too soon");
}

std::shared_ptr<const StoredTaxonomy> StoredTaxonomy::in_memory(std::string stored_form) {
    const std::uint64_t size = stored_form.size();
    auto copy = [bytes = std::move(stored_form)](std::uint64_t offset, std::size_t count, void* out) {
        bytes.copy(static_cast<char*>(out), count, offset);
    };
    return std::make_shared<StoredTaxonomy>(std::move(copy), size, "temporary database");
}

void StoredTaxonomy::damaged(const std::string& cause) const {
    throw Error(Fault::database, name_ + ": the database is damaged: its taxonomy " + cause);
}

TaxonomyTraits StoredTaxonomy::traits() const {
    return {(head_.flags & stored_taxa::kHasNames) != 0, (head_.flags & stored_taxa::kHasTree) != 0,
            (head_.flags & stored_taxa::kHasOwnNumbers) != 0};
}

template <class Record>
std::vector<Record> StoredTaxonomy::read(Range table, Range places) const {
    if (places.begin > places.end || places.end > table.size() / sizeof(Record))
        damaged("points past the end of a table");
    std::vector<Record> records(places.size());
    if (!records.empty())
        read_(table.begin + places.begin * sizeof(Record), records.size() * sizeof(Record), records.data());
    return records;
}

stored_taxa::Node StoredTaxonomy::node_at(std::uint64_t place) const {
    return read<Node>(nodes_, {place, place + 1}).front();
}

std::vector<std::uint32_t> StoredTaxonomy::places_under(Range table, std::uint32_t key) const {
    const auto key_at = [&](std::uint32_t index) {
        Key found{};
        read_(table.begin + index * sizeof found, sizeof found, &found);
        return found;
    };
    const std::uint32_t count = table.size() / sizeof(Key);
    std::uint32_t index = 0;
    for (std::uint32_t step = std::bit_floor(count); step > 0; step /= 2)
        if (step <= count - index && key_at(index + step - 1).key < key) index += step;
    std::vector<std::uint32_t> places;
    for (; index < count && key_at(index).key == key; ++index) places.push_back(key_at(index).place);
    return places;
}

void StoredTaxonomy::visit_records(Range places, const std::function<void(const TaxonRecord&)>& visit) const {
    const std::vector<Node> nodes = read<Node>(nodes_, places);
    const std::uint32_t first = places.begin == 0 ? 0 : node_at(places.begin - 1).text_end;
    const std::vector<char> text = read<char>(text_, {first, nodes.back().text_end});
    std::uint32_t begin = first;
    for (const Node& node : nodes) {
        if (node.text_end < begin || node.text_end - first > text.size()) damaged("has a name out of place");
        if (node.id == kNoTaxon || node.id > kMaxTaxon) damaged("has a number out of range");
        TaxonRecord record{node.id, node.parent};
        for (std::string_view rest(text.data() + (begin - first), node.text_end - begin); !rest.empty();) {
            const std::size_t end = rest.find('\n', 1);
            if (end == std::string_view::npos) damaged("has a name out of place");
            add_line(static_cast<Field>(rest.front()), rest.substr(1, end - 1), record);
            rest.remove_prefix(end + 1);
        }
        begin = node.text_end;
        visit(record);
    }
}

std::optional<TaxonId> StoredTaxonomy::current_number(TaxonId id) const {
    const std::vector<std::uint32_t> places = places_under(numbers_, id);
    return places.empty() ? std::nullopt : std::optional(node_at(places.front()).id);
}

std::optional<TaxonRecord> StoredTaxonomy::find(TaxonId id) const {
    std::optional<TaxonRecord> found;
    for (const std::uint64_t place : places_under(numbers_, id))
        visit_records({place, place + 1}, [&](const TaxonRecord& record) { found = record; });
    return found;
}

std::vector<TaxonId> StoredTaxonomy::clade(TaxonId id) const {
    const std::vector<std::uint32_t> places = places_under(numbers_, id);
    std::vector<TaxonId> members;
    if (places.empty()) return members;
    for (const Node& node : read<Node>(nodes_, {places.front(), node_at(places.front()).clade_end}))
        members.push_back(node.id);
    return members;
}

std::vector<TaxonId> StoredTaxonomy::named(std::string_view name) const {
    std::vector<TaxonId> taxa;
    for (const std::uint64_t place : places_under(names_, stored_taxa::name_key(name)))
        visit_records({place, place + 1}, [&](const TaxonRecord& record) {
            bool has_it = false;
            record.for_each_name([&](const std::string& own) { has_it |= equal_but_for_case(own, name); });
            if (has_it) taxa.push_back(record.id);
        });
    return taxa;
}

void StoredTaxonomy::for_each(const std::function<void(const TaxonRecord&)>& visit) const {
    constexpr std::uint64_t kNodesAtOnce = 1 << 12;
    for (std::uint64_t first = 0; first < head_.node_count; first += kNodesAtOnce)
        visit_records({first, std::min<std::uint64_t>(first + kNodesAtOnce, head_.node_count)}, visit);
}

std::vector<MergedTaxon> StoredTaxonomy::merged() const {
    const std::vector<Node> nodes = read<Node>(nodes_, {0, head_.node_count});
    std::vector<MergedTaxon> pairs;
    for (const auto [number, place] : read<Key>(numbers_, {0, head_.number_count})) {
        if (place >= nodes.size()) damaged("points past the end of a table");
        if (nodes[place].id != number) pairs.emplace_back(number, nodes[place].id);
    }
    return pairs;
}

void StoredTaxonomy::verify() const {
    for_each([](const TaxonRecord&) {});
    for (const Range table : {numbers_, names_}) {
        const std::vector<Key> keys = read<Key>(table, {0, table.size() / sizeof(Key)});
        const auto is_astray = [&](Key key) { return key.place >= head_.node_count; };
        if (!std::ranges::is_sorted(keys) || std::ranges::any_of(keys, is_astray))
            damaged("has an index that makes no sense");
    }
    if (head_.number_count - merged().size() != head_.node_count) damaged("has an index that makes no sense");
    std::vector<Node> ancestors = {{kNoTaxon, kNoTaxon, head_.node_count, 0}};
    std::uint32_t place = 0;
    for (const Node& node : read<Node>(nodes_, {0, head_.node_count})) {
        while (ancestors.back().clade_end <= place) ancestors.pop_back();
        if (node.parent != ancestors.back().id || node.clade_end <= place++ ||
            node.clade_end > ancestors.back().clade_end || ancestors.size() > kDeepestTaxon + 1)
            damaged("is no tree");
        ancestors.push_back(node);
    }
}

}  // namespace strandline
