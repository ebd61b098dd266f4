strandline_library(report ${source_root} strandline_search PkgConfig::hts)

# The start of the HTML report, up to its data, with its style sheets and scripts in place.
read_page_parts(frame report.html)
read_page_parts(styles base.css report.css table.css print.css)
read_page_parts(scripts elements.js hits.js pictures.js picture_panel.js dot_plot.js alignment.js columns.js
  filters.js table.js downloads.js queries.js report.js)
string(CONFIGURE "${frame}" kHtmlPage @ONLY)
embed_texts(strandline_report html_page.hpp kHtmlPage)
