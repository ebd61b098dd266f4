// The library's front door. It prints nothing: failures are thrown as Error, and messages go to an Observer.
//
//   Searcher searcher(open_databases({"proteins.sdb"}));
//   for (const QueryResult& result : Search(searcher, read_file("queries.fa"), {.top = 5}).results()) ...
#pragma once
#include "api/classify.hpp"
#include "api/databases.hpp"
#include "api/excerpt.hpp"
#include "api/recall.hpp"
#include "api/report.hpp"
#include "api/scheduler.hpp"
#include "api/search.hpp"
