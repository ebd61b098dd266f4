# The extension module of the Python package. pip names its own Python.
if(NOT SKBUILD)
  set(Python_EXECUTABLE ${STRANDLINE_PYTHON})
endif()
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS native/*.cpp)
Python_add_library(strandline_python MODULE WITH_SOABI ${sources})
# Not strandline_tools: its jemalloc cannot be loaded into a running process.
target_link_libraries(strandline_python PRIVATE strandline_options cereal::cereal pybind11::headers)
# The CUDA runtime in it must not be mixed up with that of another package, such as PyTorch.
target_link_options(strandline_python PRIVATE LINKER:--exclude-libs,ALL)
strandline_compile_options(strandline_python)
# It spends its time in Python, and compiles much faster so.
set_source_files_properties(native/module.cpp PROPERTIES COMPILE_OPTIONS -O1)

set(package ${CMAKE_CURRENT_BINARY_DIR}/strandline)
set_target_properties(strandline_python PROPERTIES
  OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY ${package} INSTALL_RPATH_USE_LINK_PATH ON)
if(SKBUILD)
  install(TARGETS strandline_python LIBRARY DESTINATION strandline COMPONENT python)
  return()
endif()

# With these links, PYTHONPATH=build/python gives the whole package.
file(MAKE_DIRECTORY ${package})
file(GLOB files CONFIGURE_DEPENDS strandline/*.py strandline/*.pyi strandline/py.typed)
foreach(file ${files})
  cmake_path(GET file FILENAME name)
  file(CREATE_LINK ${file} ${package}/${name} SYMBOLIC)
endforeach()
