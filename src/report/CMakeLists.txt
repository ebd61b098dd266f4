strandline_library(report ${source_root} strandline_search PkgConfig::hts)

# The HTML report's page, with its style sheet and scripts in place, as a string in a header.
foreach(part report.html report.css pictures.js alignment.js report.js)
  string(MAKE_C_IDENTIFIER ${part} variable)
  file(READ page/${part} ${variable})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS page/${part})
endforeach()
string(CONFIGURE "${report_html}" page @ONLY)
configure_file(page/html_page.hpp.in generated/html_page.hpp @ONLY)
target_include_directories(strandline_report PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
