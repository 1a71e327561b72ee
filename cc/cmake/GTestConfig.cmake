# Answers find_package(GTest). The compiler already finds the headers and links the runner, so the
# targets are empty.
foreach(name gtest gtest_main gmock gmock_main)
  if(NOT TARGET GTest::${name})
    add_library(GTest::${name} INTERFACE IMPORTED)
  endif()
endforeach()
