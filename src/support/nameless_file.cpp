#include "support/nameless_file.hpp"

#include <fcntl.h>

#include <cstdlib>

namespace strandline {

std::string temporary_folder() {
    const char* folder = std::getenv("TMPDIR");
    return folder && *folder ? folder : "/tmp";
}

Descriptor open_nameless_file(const std::string& folder) {
    if (Descriptor file(open(folder.c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0600)); file) return file;
    std::string name = folder + "/.strandline-XXXXXX";  // Network file systems lack O_TMPFILE.
    Descriptor file(mkostemp(name.data(), O_CLOEXEC));
    if (file) unlink(name.c_str());
    return file;
}

Error temporary_file_error(const std::string& folder, const std::string& action) {
    const std::string cause = system_cause();
    return {Fault::output, folder + ": cannot " + action + " a temporary file: " + cause};
}

}  // namespace strandline
