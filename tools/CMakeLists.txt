# What the Python package needs too: the tables of options, and their meaning.
file(GLOB sources CONFIGURE_DEPENDS program/*.cpp job/*.cpp options/*.cpp)
add_library(strandline_options STATIC ${sources})
target_include_directories(strandline_options PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(strandline_options PUBLIC strandline_api Boost::program_options nlohmann_json::nlohmann_json)
strandline_compile_options(strandline_options)

if(SKBUILD)
  return()
endif()

add_subdirectory(server)

# The commands are a library, so that strandline and strandline-mpi share them.
file(GLOB sources CONFIGURE_DEPENDS resume/*.cpp blast/*.cpp hmmer/*.cpp commands/*.cpp)
add_library(strandline_tools STATIC ${sources})
target_link_libraries(strandline_tools PUBLIC strandline_server cereal::cereal)
strandline_compile_options(strandline_tools)
# Many threads make and free millions of small hits, at which glibc's allocator is slow. Sanitizers have their own.
if(NOT STRANDLINE_SANITIZED)
  target_link_libraries(strandline_tools PUBLIC PkgConfig::jemalloc)
endif()

add_executable(strandline main.cpp)
target_link_libraries(strandline PRIVATE strandline_tools)
set_target_properties(strandline PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
strandline_compile_options(strandline)

add_custom_command(TARGET strandline POST_BUILD
  COMMAND strandline help --format man --output ${PROJECT_BINARY_DIR}/strandline.1
  COMMAND strandline help --format bash --output ${PROJECT_BINARY_DIR}/strandline.bash
  BYPRODUCTS ${PROJECT_BINARY_DIR}/strandline.1 ${PROJECT_BINARY_DIR}/strandline.bash
  VERBATIM)

add_subdirectory(mpi)

# The program acts as one of BLAST+'s when it is called by that name.
set(STRANDLINE_BLAST_NAMES blastp blastn blastx tblastn tblastx psiblast makeblastdb blastdbcmd CACHE INTERNAL "")
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/blast)
foreach(name ${STRANDLINE_BLAST_NAMES})
  file(CREATE_LINK ../strandline ${PROJECT_BINARY_DIR}/blast/${name} SYMBOLIC)
endforeach()

# HMMER's name has a folder of its own, so that either suite can be replaced alone.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/hmmer)
file(CREATE_LINK ../strandline ${PROJECT_BINARY_DIR}/hmmer/jackhmmer SYMBOLIC)
