# Answers find_package(gpuc) in a host or offload project.
#
#     gpuc::host, gpuc::host_static   the server and the headers
#     gpuc::nvcc                      those, and the device library for nvcc with -rdc=true
#     gpuc::nvcc_math, gpuc::nvcc_libc, gpuc::nvcc_posix   gpuc::nvcc, and the rest of the library
#     gpuc::gpuc                      those, and the device library for clang
#     gpuc::cc, gpuc::cxx, gpuc::loader   the tools

if(TARGET gpuc::host)
  return()
endif()
get_filename_component(gpuc_PREFIX "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)

function(gpuc_import name kind file needs)
  add_library(gpuc::${name} ${kind} IMPORTED)
  set_target_properties(gpuc::${name} PROPERTIES
    IMPORTED_LOCATION "${gpuc_PREFIX}/lib/${file}"
    INTERFACE_INCLUDE_DIRECTORIES "${gpuc_PREFIX}/include"
    INTERFACE_LINK_LIBRARIES "${needs}")
endfunction()

gpuc_import(host SHARED libgpuc_host.so "")
gpuc_import(host_static STATIC libgpuc_host.a "dl;pthread")
gpuc_import(nvcc STATIC libgpuc_nvcc.a gpuc::host_static)
gpuc_import(nvcc_math STATIC libgpuc_nvcc_math.a gpuc::nvcc)
gpuc_import(nvcc_libc STATIC libgpuc_nvcc_libc.a gpuc::nvcc)
gpuc_import(nvcc_posix STATIC libgpuc_nvcc_posix.a gpuc::nvcc_libc)
gpuc_import(gpuc STATIC libgpuc.a gpuc::host_static)
set_target_properties(gpuc::host PROPERTIES IMPORTED_SONAME libgpuc_host.so)

function(gpuc_import_tool name file)
  add_executable(gpuc::${name} IMPORTED)
  set_target_properties(gpuc::${name} PROPERTIES IMPORTED_LOCATION "${gpuc_PREFIX}/bin/${file}")
endfunction()

gpuc_import_tool(cc gpuc-cc)
gpuc_import_tool(cxx gpuc-c++)
gpuc_import_tool(loader gpu-loader)
