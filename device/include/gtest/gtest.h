// GoogleTest's interface, for tests that run on a GPU under gpu-loader.
#ifndef _GPUC_GTEST_H
#define _GPUC_GTEST_H

#ifndef __cplusplus
#include <gpuc/test.h>
#else

// Test files rely on GoogleTest to include these.
#include <cfloat>
#include <climits>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <initializer_list>
#include <version>

#include <gtest/internal/assertions.h>
#include <gtest/internal/macros.h>
#include <gtest/internal/parameters.h>
#include <gtest/internal/test.h>
#include <gtest/internal/typed.h>

// The rest takes several times as long to parse as all of the above. So gpuc-cc first tries a file
// without it, and compiles it again if that fails. The rest only adds declarations: see macros.h.
#ifdef __GPUC_SHORT_GTEST
// As for `<<` of a string, which <string> declares and <ostream> defines.
#pragma clang diagnostic error "-Wundefined-func-template"
#else
#include <gtest/internal/rest.h>
#endif

#endif
#endif
