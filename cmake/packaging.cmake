# What `cmake --install` installs, and the .deb and .tar.gz that `cpack` makes of it.
set(doc_folder share/doc/strandline)
# A path that CMake has to change at installation is padded with empty entries, which mean the working folder.
set(lasting_rpath BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH_USE_LINK_PATH ON)

install(TARGETS strandline RUNTIME DESTINATION bin)
install(FILES ${PROJECT_BINARY_DIR}/strandline.1 DESTINATION share/man/man1)
install(FILES ${PROJECT_BINARY_DIR}/strandline.bash
  DESTINATION share/bash-completion/completions RENAME strandline)
install(DIRECTORY data/example DESTINATION share/strandline)
install(FILES LICENSE README.md DESTINATION ${doc_folder})
install(FILES data/README.md DESTINATION ${doc_folder}/data)
install(DIRECTORY docs DESTINATION ${doc_folder})

# BLAST's and HMMER's names stay out of bin, where they would hide or replace the real programs.
function(install_names suite)
  set(links ${PROJECT_BINARY_DIR}/CMakeFiles/installed_links_${suite})
  file(MAKE_DIRECTORY ${links})
  foreach(name ${ARGN})
    file(CREATE_LINK ../../../bin/strandline ${links}/${name} SYMBOLIC)
  endforeach()
  install(DIRECTORY ${links}/ DESTINATION lib/strandline/${suite})
endfunction()
install_names(blast ${STRANDLINE_BLAST_NAMES})
install_names(hmmer jackhmmer)

# It is in no package, since it must be built with the MPI library of the cluster that runs it.
if(TARGET strandline-mpi)
  set_target_properties(strandline-mpi PROPERTIES ${lasting_rpath})
  install(TARGETS strandline-mpi RUNTIME DESTINATION bin COMPONENT mpi)
endif()

# The archive's libraries lie in lib/strandline. Without the new tags, that path serves their own needs too.
set_target_properties(strandline PROPERTIES ${lasting_rpath} INSTALL_RPATH $ORIGIN/../lib/strandline)
target_link_options(strandline PRIVATE LINKER:--disable-new-dtags)

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_INSTALL_CMAKE_PROJECTS ${PROJECT_BINARY_DIR} ${PROJECT_NAME} Unspecified /)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/bundle_libraries.cmake)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_NAME strandline)
set(CPACK_PACKAGE_FILE_NAME strandline-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
set(CPACK_PACKAGE_CONTACT "The Strandline developers")
set(CPACK_PACKAGE_DESCRIPTION
  "Searches protein and DNA databases as BLAST does, and reports the exact\nSmith-Waterman hits in BLAST's formats.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
include(CPack)
