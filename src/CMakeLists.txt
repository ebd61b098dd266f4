# Each folder may use the ones before it.
set(source_root ${CMAKE_CURRENT_SOURCE_DIR})
foreach(folder support sequence taxonomy scoring align profile scan search report)
  add_subdirectory(${folder})
endforeach()
