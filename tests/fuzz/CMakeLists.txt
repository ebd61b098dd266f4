# libFuzzer targets for everything that reads a user's file. docs/input.md says how to run them.
if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang" OR NOT CMAKE_BUILD_TYPE STREQUAL "Sanitize")
  message(FATAL_ERROR "STRANDLINE_FUZZ needs -DCMAKE_CXX_COMPILER=clang++ and -DCMAKE_BUILD_TYPE=Sanitize")
endif()

# The database readers without the scan, whose kernels take minutes to instrument.
get_target_property(index_sources strandline_index SOURCES)
list(FILTER index_sources EXCLUDE REGEX /blast/write/)
add_library(index_readers STATIC ${index_sources} ${PROJECT_SOURCE_DIR}/src/scan/catalog.cpp
  ${PROJECT_SOURCE_DIR}/src/scan/subject_set.cpp)
target_include_directories(index_readers PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(index_readers PUBLIC strandline_taxonomy PkgConfig::sqlite PkgConfig::xxhash)

# The same for the readers of alignments and the aligner.
get_target_property(profile_sources strandline_profile SOURCES)
list(FILTER profile_sources INCLUDE REGEX /profile/files/)
add_library(profile_readers STATIC ${profile_sources})
target_link_libraries(profile_readers PUBLIC strandline_scoring)

foreach(library strandline_sequence strandline_taxonomy strandline_scoring index_readers profile_readers)
  target_compile_options(${library} PRIVATE -fsanitize=fuzzer-no-link)
endforeach()

# Its kernel reads no file, and would take a third of the build's time if compiled for every instruction set.
target_compile_definitions(strandline_scoring PRIVATE HWY_COMPILE_ONLY_STATIC)

add_custom_target(fuzzers)
function(strandline_fuzzer name library)
  add_executable(fuzz_${name} ${name}.cpp)
  target_include_directories(fuzz_${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(fuzz_${name} PRIVATE ${library})
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  add_dependencies(fuzzers fuzz_${name})
endfunction()

strandline_fuzzer(sequences strandline_sequence)
strandline_fuzzer(alignments profile_readers)
strandline_fuzzer(matrix strandline_scoring)
strandline_fuzzer(taxa strandline_taxonomy)
strandline_fuzzer(database index_readers)
strandline_fuzzer(blast_database index_readers)
strandline_fuzzer(blast_ids index_readers)
strandline_fuzzer(blast_taxa index_readers)
