# Unless CMAKE_CUDA_ARCHITECTURES is given: machine code for sm_75 and for each later family that nvcc knows
# (it runs on the whole family), and PTX of the newest, which the driver compiles for cards yet to come.
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --list-gpu-code OUTPUT_VARIABLE known)
  string(REGEX MATCHALL "[0-9]+" known "${known}")
  list(FILTER known INCLUDE REGEX "^(75|[89]0|1[0-9]0)$")
  list(REMOVE_DUPLICATES known)
  list(SORT known COMPARE NATURAL)
  list(POP_BACK known newest)
  list(TRANSFORM known APPEND -real)
  set(CMAKE_CUDA_ARCHITECTURES ${known} ${newest} CACHE STRING "GPU architectures")
endif()
