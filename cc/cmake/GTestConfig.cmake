# Answers find_package(GTest). The compiler already finds the header and links the runner, so the
# targets are empty.
foreach(name gtest gtest_main)
  if(NOT TARGET GTest::${name})
    add_library(GTest::${name} INTERFACE IMPORTED)
  endif()
endforeach()
