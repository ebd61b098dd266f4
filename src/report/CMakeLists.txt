strandline_library(report ${source_root} strandline_search PkgConfig::hts)

# Sets `variable` to the files of page/ that follow it, one after another.
function(read_page_parts variable)
  set(whole "")
  foreach(part ${ARGN})
    file(READ page/${part} text)
    string(APPEND whole "${text}")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS page/${part})
  endforeach()
  set(${variable} "${whole}" PARENT_SCOPE)
endfunction()

# The HTML report's page, with its style sheets and scripts in place, as a string in a header.
read_page_parts(frame report.html)
read_page_parts(styles report.css table.css print.css)
read_page_parts(scripts elements.js hits.js pictures.js picture_panel.js dot_plot.js alignment.js columns.js
  filters.js table.js downloads.js queries.js report.js)
string(CONFIGURE "${frame}" page @ONLY)
configure_file(page/html_page.hpp.in generated/html_page.hpp @ONLY)
target_include_directories(strandline_report PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
