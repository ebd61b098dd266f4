# -DCMAKE_BUILD_TYPE=Sanitize: AddressSanitizer and UndefinedBehaviorSanitizer, set up to compile quickly.
set(CMAKE_CXX_FLAGS_SANITIZE "-Og -g1 -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer")
# -DCMAKE_BUILD_TYPE=Races: ThreadSanitizer, likewise.
set(CMAKE_CXX_FLAGS_RACES "-Og -g1 -fsanitize=thread")
if(CMAKE_BUILD_TYPE MATCHES "^(Sanitize|Races)$")
  set(STRANDLINE_SANITIZED ON)
  # A target's files are compiled as one, so that they share the work on headers and templates. Their private names
  # must therefore differ. Other builds compile each file alone, so a missing include shows.
  set(CMAKE_UNITY_BUILD ON)
  set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
  add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)  # It takes the joined files for headers.
endif()

# A file of Highway kernels includes itself, so it stands alone. Marking the scope of every vector, or leaving
# vectors in memory, would make the kernels several times slower.
function(strandline_set_kernels_apart)
  if(NOT STRANDLINE_SANITIZED)
    return()
  endif()
  foreach(source ${ARGN})
    file(STRINGS ${source} includes_itself REGEX "^#define HWY_TARGET_INCLUDE")
    if(includes_itself)
      set_source_files_properties(${source} PROPERTIES
        SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS "-O2;-fno-sanitize-address-use-after-scope")
    endif()
  endforeach()
endfunction()
