// The formats of blastdbcmd, in which %x stands for a field and %% for a per cent sign.
#pragma once
#include <functional>
#include <string>
#include <string_view>
#include <tuple>

#include "support/error.hpp"

namespace strandline {

// Throws Fault::usage for a field that is not among `known`.
[[nodiscard]] inline std::string fill_template(std::string_view format, std::string_view known,
                                               const std::function<std::string(char)>& field) {
    std::string text;
    for (std::size_t i = 0; i < format.size(); ++i) {
        if (format[i] != '%' || i + 1 == format.size() || format[++i] == '%')
            text += format[i];
        else if (known.find(format[i]) != std::string_view::npos)
            text += field(format[i]);
        else
            throw Error(Fault::usage,
                        std::string("the field %") + format[i] + " is not supported by Strandline");
    }
    return text;
}

// The letter of each field. Throws as fill_template does.
[[nodiscard]] inline std::string fields_in(std::string_view format, std::string_view known) {
    std::string fields;
    std::ignore = fill_template(format, known, [&](char name) {
        fields += name;
        return std::string();
    });
    return fields;
}

}  // namespace strandline
