# Builds a CMake project for the GPU, and runs its tests through gpu-loader:
#
#     cmake -B build --toolchain PREFIX/lib/cmake/gpuc/toolchain.cmake
#
# GPUC_LOADER_OPTIONS is a list of options for the loader, such as "--timeout;10".

get_filename_component(GPUC_PREFIX "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)

set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_C_COMPILER "${GPUC_PREFIX}/bin/gpuc-cc")
set(CMAKE_CXX_COMPILER "${GPUC_PREFIX}/bin/gpuc-c++")
set(CMAKE_CROSSCOMPILING_EMULATOR "${GPUC_PREFIX}/bin/gpu-loader" ${GPUC_LOADER_OPTIONS})
set(CMAKE_EXECUTABLE_SUFFIX_C .elf)
set(CMAKE_EXECUTABLE_SUFFIX_CXX .elf)

# CMake knows a compiler by strings in what it builds, which PTX spells as numbers. Without these it
# could not choose a standard, or track headers.
foreach(language C CXX)
  set(CMAKE_${language}_COMPILER_ID_RUN TRUE)
  set(CMAKE_${language}_COMPILER_ID Clang)
  set(CMAKE_${language}_COMPILER_VERSION 22.1)
  set(CMAKE_${language}_COMPILER_FRONTEND_VARIANT GNU)
  set(CMAKE_${language}_STANDARD_COMPUTED_DEFAULT 17)
  set(CMAKE_${language}_EXTENSIONS_COMPUTED_DEFAULT ON)
endforeach()
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_LINK_DEPENDS_USE_LINKER OFF)

list(PREPEND CMAKE_MODULE_PATH "${CMAKE_CURRENT_LIST_DIR}/languages")

# The host's libraries and headers are of no use on the device.
list(APPEND CMAKE_FIND_ROOT_PATH "${GPUC_PREFIX}")
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(GTest_DIR "${CMAKE_CURRENT_LIST_DIR}" CACHE PATH "Where gpuc's GoogleTest is described")
