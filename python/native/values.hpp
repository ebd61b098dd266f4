// What tasks deliver, as Python's plain values. strandline/_native.pyi gives their types.
#pragma once
#include <pybind11/pybind11.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <string_view>

#include "python/native/databases.hpp"
#include "python/native/page.hpp"
#include "python/native/run.hpp"
#include "python/native/table.hpp"
#include "report/cigar.hpp"
#include "report/measures.hpp"
#include "report/text.hpp"
#include "taxonomy/links.hpp"

namespace strandline::python {

namespace py = pybind11;

template <class Range, class Convert>
py::list list_of(const Range& items, Convert convert) {
    py::list list;
    for (const auto& item : items) list.append(convert(item));
    return list;
}

inline py::tuple message_fields(const Message& message) {
    constexpr auto kKindNames = std::to_array({"warning", "advice", "note"});
    return py::make_tuple(kKindNames.at(static_cast<std::size_t>(message.kind)),
                          printable(with_keywords(message.text)));
}

inline py::object none_if_nan(double number) { return std::isnan(number) ? py::none() : py::cast(number); }

// The next four give the fields of the classes in strandline/_records.py, in their order. Titles are those
// of the reports, and so valid UTF-8.
inline py::tuple sequence_fields(std::string_view title, const std::string& letters) {
    return py::make_tuple(printable(id_of(title)), printable(title), letters);
}

inline py::tuple alignment_fields(const Hsp& hsp) {
    std::string cigar;
    append_cigar(cigar, cigar_of(hsp, AlignmentSide::subject));
    return py::make_tuple(hsp.score, none_if_nan(hsp.bits), none_if_nan(hsp.evalue), hsp.query.begin,
                          hsp.query.end, hsp.subject.begin, hsp.subject.end, hsp.query_frame,
                          hsp.subject_frame, hsp.identities, hsp.positives, hsp.gaps, hsp.gap_opens, cigar,
                          hsp.query_row, hsp.subject_row);
}

inline py::tuple hit_fields(const Hit& hit) {
    std::vector<TaxonId> taxa = distinct_taxa(hit.taxa);
    std::erase(taxa, kNoTaxon);
    return py::make_tuple(printable(id_of(hit.title)), printable(hit.title), hit.length,
                          py::tuple(list_of(taxa, [](TaxonId id) { return id; })),
                          list_of(hit.hsps, alignment_fields));
}

// Without its hits.
inline py::tuple result_fields(const QueryResult& result, Alphabet alphabet) {
    return py::make_tuple(sequence_fields(result.query.title, text_of(result.query, alphabet, false)),
                          result.cut, result.round, result.converged);
}

// Its name, its type as pandas calls it, and a list of texts or the bytes of doubles.
inline py::tuple column_fields(const TableColumn& column) {
    constexpr auto kTypeNames = std::to_array({"object", "float64", "int64", "Int64"});
    const char* const type = kTypeNames.at(static_cast<std::size_t>(column.type));
    if (column.type != TableColumn::Type::text) {
        const std::span numbers(column.numbers);
        return py::make_tuple(column.name, type,
                              py::bytes(reinterpret_cast<const char*>(numbers.data()), numbers.size_bytes()));
    }
    // Equal neighbours, such as the IDs of a query's rows, share one object.
    py::list texts;
    py::object text;
    for (std::size_t row = 0; row < column.texts.size(); ++row) {
        const std::optional<std::string>& value = column.texts[row];
        if (row == 0 || value != column.texts[row - 1]) text = value ? py::cast(*value) : py::none();
        texts.append(text);
    }
    return py::make_tuple(column.name, type, texts);
}

struct ParcelToPython {
    py::object operator()(const std::string& bytes) const { return py::bytes(bytes); }
    py::object operator()(const std::vector<PartText>& sequences) const {
        return list_of(sequences,
                       [](const PartText& text) { return sequence_fields(text.title, text.letters); });
    }
    py::object operator()(const std::shared_ptr<Table>& table) const {
        return list_of(table->columns, column_fields);
    }
    template <class Handle>
    py::object operator()(const std::shared_ptr<Handle>& handle) const {
        return py::cast(handle);
    }
};

}  // namespace strandline::python
