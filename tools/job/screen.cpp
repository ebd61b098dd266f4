#include "job/screen.hpp"

#include <sys/ioctl.h>

#include <cstdlib>

#include "support/environment.hpp"

namespace strandline {
namespace {

bool is_utf8_locale() {
    for (const char* name : {"LC_ALL", "LC_CTYPE", "LANG"}) {
        const std::string locale = environment(name);
        if (!locale.empty()) return locale.ends_with("UTF-8") || locale.ends_with("utf8");
    }
    return false;
}

}  // namespace

Screen screen_of(const OutputFile& out) {
    Screen screen{.is_terminal = out.is_terminal()};
    if (const long columns = std::strtol(environment("COLUMNS").c_str(), nullptr, 10); columns > 0)
        screen.width = columns;
    if (screen.is_terminal) {
        winsize size{};
        if (ioctl(out.descriptor(), TIOCGWINSZ, &size) == 0 && size.ws_col > 0) screen.width = size.ws_col;
        screen.has_colour = environment("NO_COLOR").empty() && environment("TERM") != "dumb";
        screen.has_unicode = is_utf8_locale();
    }
    return screen;
}

}  // namespace strandline
