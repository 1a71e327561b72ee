# CMake's own modules for CUDA and HIP look for a vendor's toolkit. Those in this folder take their
# place, so that `project(... CUDA)` and `enable_language(HIP)` choose gpuc-c++.

macro(gpuc_choose_compiler language extension)
  set(CMAKE_${language}_COMPILER_ENV_VAR ${language}CXX)
  set(CMAKE_${language}_COMPILER "${GPUC_PREFIX}/bin/gpuc-c++")
  file(WRITE "${CMAKE_PLATFORM_INFO_DIR}/CMake${language}Compiler.cmake" "
set(CMAKE_${language}_COMPILER [==[${CMAKE_${language}_COMPILER}]==])
set(CMAKE_${language}_COMPILER_ENV_VAR ${language}CXX)
set(CMAKE_${language}_COMPILER_ID gpuc)
set(CMAKE_${language}_COMPILER_LOADED 1)
set(CMAKE_${language}_COMPILER_WORKS TRUE)
set(CMAKE_${language}_SOURCE_FILE_EXTENSIONS ${extension})
")
  find_program(CMAKE_AR NAMES ar REQUIRED)
endmacro()

macro(gpuc_describe_language language)
  string(TOLOWER ${language} gpuc_dialect)
  # The chips come from --offload-arch, as for C++.
  set(CMAKE_${language}_ARCHITECTURES OFF)
  set(CMAKE_${language}_OUTPUT_EXTENSION .o)
  set(CMAKE_${language}_LINKER_PREFERENCE 15)
  set(CMAKE_EXECUTABLE_SUFFIX_${language} .elf)
  set(CMAKE_INCLUDE_FLAG_${language} -I)
  set(CMAKE_INCLUDE_SYSTEM_FLAG_${language} "-isystem ")
  set(CMAKE_DEPFILE_FLAGS_${language} "-MD -MT <DEP_TARGET> -MF <DEP_FILE>")
  set(CMAKE_${language}_DEPFILE_FORMAT gcc)
  set(CMAKE_${language}_DEPENDS_USE_COMPILER TRUE)

  set(CMAKE_${language}_STANDARD_DEFAULT 17)
  foreach(standard 11 14 17 20 23)
    list(APPEND CMAKE_${language}_COMPILE_FEATURES ${gpuc_dialect}_std_${standard})
    set(CMAKE_${language}${standard}_COMPILE_FEATURES ${gpuc_dialect}_std_${standard})
    set(CMAKE_${language}${standard}_STANDARD_COMPILE_OPTION -std=c++${standard})
    set(CMAKE_${language}${standard}_EXTENSION_COMPILE_OPTION -std=gnu++${standard})
  endforeach()
  # The prelude needs C++14.
  set(CMAKE_${language}11_STANDARD_COMPILE_OPTION -std=c++14)
  set(CMAKE_${language}11_EXTENSION_COMPILE_OPTION -std=gnu++14)

  set(CMAKE_${language}_FLAGS_DEBUG_INIT -g)
  set(CMAKE_${language}_FLAGS_RELEASE_INIT "-O3 -DNDEBUG")
  set(CMAKE_${language}_FLAGS_RELWITHDEBINFO_INIT "-g -DNDEBUG")
  set(CMAKE_${language}_FLAGS_MINSIZEREL_INIT "-Os -DNDEBUG")
  include(CMakeInitializeConfigs)
  cmake_initialize_per_config_variable(CMAKE_${language}_FLAGS "Flags for ${language} sources")

  # Every link is of the whole program, so separable compilation changes nothing.
  set(_CMAKE_${language}_WHOLE_FLAG -c)
  set(_CMAKE_${language}_RDC_FLAG -c)
  set(gpuc_compiler "<CMAKE_${language}_COMPILER>")
  set(CMAKE_${language}_COMPILE_OBJECT
      "${gpuc_compiler} <DEFINES> <INCLUDES> <FLAGS> -x ${gpuc_dialect} -c <SOURCE> -o <OBJECT>")
  set(CMAKE_${language}_LINK_EXECUTABLE "${gpuc_compiler} <FLAGS> <LINK_FLAGS> <OBJECTS> -o <TARGET> <LINK_LIBRARIES>")
  set(CMAKE_${language}_CREATE_STATIC_LIBRARY "<CMAKE_AR> qc <TARGET> <OBJECTS>")
  set(CMAKE_${language}_INFORMATION_LOADED 1)
endmacro()
