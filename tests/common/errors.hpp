// Checks of what code throws.
#pragma once
#include <gtest/gtest.h>

#include <functional>
#include <string>

#include "support/error.hpp"

namespace strandline::testing {

// The message of the Error that `action` throws, which must be of this fault; empty if it throws none.
inline std::string error_of(const std::function<void()>& action, Fault fault = Fault::database) {
    try {
        action();
    } catch (const Error& error) {
        EXPECT_EQ(error.fault(), fault) << error.what();
        return error.what();
    }
    return "";
}

}  // namespace strandline::testing

#define EXPECT_MENTIONS(text, part) EXPECT_PRED_FORMAT2(::testing::IsSubstring, part, text)
#define ASSERT_MENTIONS(text, part) ASSERT_PRED_FORMAT2(::testing::IsSubstring, part, text)
