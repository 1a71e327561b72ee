// The part of <gtest/gtest.h> that needs the standard library. It costs no code where it is not used.
#ifndef _GPUC_GTEST_REST_H
#define _GPUC_GTEST_REST_H

// Test files rely on GoogleTest to include these.
#include <algorithm>
#include <any>
#include <array>
#include <atomic>
#include <cassert>
#include <cctype>
#include <cerrno>
#include <ctime>
#include <functional>
#include <iomanip>
#include <iostream>
#include <iterator>
#include <limits>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <ostream>
#include <set>
#include <sstream>
#include <stdexcept>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <typeinfo>
#include <unordered_map>
#include <utility>
#include <variant>
#include <vector>

#include <signal.h>
#include <strings.h>
#include <sys/stat.h>
#include <sys/types.h>
#include <sys/wait.h>
#include <unistd.h>

#include <gtest/gtest.h>
#include <gtest/internal/combine.h>

// None of this needs speed, and a GPU's inliner would multiply its size.
#pragma clang attribute push([[clang::minsize, gnu::cold]], apply_to = function)
#include <gtest/internal/death.h>
#include <gtest/internal/flags.h>
#include <gtest/internal/helpers.h>
#include <gtest/internal/unit_test.h>
#pragma clang attribute pop

#if __cplusplus >= 201703L
#include <gtest/gtest-matchers.h>
#endif

#endif
