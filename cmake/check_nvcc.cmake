# Sets CMAKE_CUDA_COMPILER if there is an nvcc that works, and warns if there is one that does not.
# Run as a script, it only fails if there is no nvcc at all.

# CMake does not look in the folder where NVIDIA's installers put it.
if("$ENV{CUDACXX}" STREQUAL "")
  find_program(found_nvcc nvcc PATHS ENV CUDA_PATH /usr/local/cuda PATH_SUFFIXES bin NO_CMAKE_SYSTEM_PATH NO_CACHE)
  if(found_nvcc)
    set(ENV{CUDACXX} ${found_nvcc})
  endif()
endif()
if(CMAKE_SCRIPT_MODE_FILE)
  if("$ENV{CUDACXX}" STREQUAL "")
    message(FATAL_ERROR "nvcc was not found")
  endif()
  return()
endif()

include(CheckLanguage)

# CMake's own check keeps the reason to itself, so nvcc is asked again.
function(strandline_nvcc_complaint result)
  set(host ${CMAKE_CUDA_HOST_COMPILER})
  if(NOT "$ENV{CUDAHOSTCXX}" STREQUAL "")
    set(host $ENV{CUDAHOSTCXX})
  endif()
  list(TRANSFORM host PREPEND -ccbin=)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/nvcc_probe)
  file(WRITE ${folder}/probe.cu "int main() {}\n")
  execute_process(COMMAND ${ARGN} ${host} probe.cu WORKING_DIRECTORY ${folder}
    RESULT_VARIABLE status OUTPUT_VARIABLE output ERROR_VARIABLE output)
  string(STRIP "${output}" output)
  if(status EQUAL 0)
    set(output "It builds a program, but fails CMake's test. See the logs in ${CMAKE_BINARY_DIR}/CMakeFiles.")
  elseif(output STREQUAL "")
    set(output "It fails without a message (${status}).")
  endif()
  string(REPLACE "\n" "\n  " output "${output}")  # CMake does not wrap indented lines.
  set(${result} "  ${output}" PARENT_SCOPE)
endfunction()

function(strandline_warn_of_unusable_nvcc)
  separate_arguments(nvcc UNIX_COMMAND "$ENV{CUDACXX}")
  if(NOT nvcc)
    return()
  endif()
  strandline_nvcc_complaint(complaint ${nvcc})
  list(GET nvcc 0 program)
  message(WARNING
    "THIS BUILD WILL NOT USE THE GPU, because ${program} does not work:\n"
    "${complaint}\n"
    "If nvcc rejects the host compiler, install a newer CUDA Toolkit, or install a g++ that it accepts and "
    "run the same command again after, for example:\n"
    "  export CUDAHOSTCXX=g++-12\n"
    "CUDACXX names another nvcc. To build for the CPU only without this warning, pass -DSTRANDLINE_CUDA=OFF.")
  # The next run then checks again, so that a remedy works in the same build folder.
  unset(CMAKE_CUDA_COMPILER CACHE)
endfunction()

check_language(CUDA)
if(NOT CMAKE_CUDA_COMPILER)
  strandline_warn_of_unusable_nvcc()
endif()
