pkg_check_modules(microhttpd REQUIRED IMPORTED_TARGET libmicrohttpd)
# The shared libarchive would bring libxml2 and ICU into every start. Its writer of tar.gz needs only zlib.
find_library(STRANDLINE_LIBARCHIVE NAMES libarchive.a archive REQUIRED)
find_path(STRANDLINE_LIBARCHIVE_HEADERS archive.h REQUIRED)

strandline_library(server ${PROJECT_SOURCE_DIR}/tools strandline_options PkgConfig::microhttpd ${STRANDLINE_LIBARCHIVE}
  ZLIB::ZLIB)
target_include_directories(strandline_server SYSTEM PRIVATE ${STRANDLINE_LIBARCHIVE_HEADERS})

# The page takes its look and its small functions from the HTML report.
set(report_page ${PROJECT_SOURCE_DIR}/src/report/page)
read_page_parts(kPageHtml page.html)
read_page_parts(kPageStyle ${report_page}/base.css page.css)
read_page_parts(kPageScript ${report_page}/elements.js api.js queries.js form.js results.js job.js page.js)
embed_texts(strandline_server page_files.hpp kPageHtml kPageStyle kPageScript)
