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

#include <gtest/internal/assertions.h>
#include <gtest/internal/parameters.h>
#include <gtest/internal/test.h>
#include <gtest/internal/typed.h>

#endif
#endif
