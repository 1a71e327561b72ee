// build: -DONE
// build:
// build: -DHUNDRED
#include <gtest/gtest.h>

volatile int one = 1;

#define TIMES_1(name) TEST(Trivial, name) { EXPECT_EQ(one, 1); }
#define TIMES_10(name)                                                                            \
  TIMES_1(name##0) TIMES_1(name##1) TIMES_1(name##2) TIMES_1(name##3) TIMES_1(name##4) TIMES_1(name##5) \
      TIMES_1(name##6) TIMES_1(name##7) TIMES_1(name##8) TIMES_1(name##9)
#define TIMES_100(name)                                                                            \
  TIMES_10(name##0) TIMES_10(name##1) TIMES_10(name##2) TIMES_10(name##3) TIMES_10(name##4) TIMES_10(name##5) \
      TIMES_10(name##6) TIMES_10(name##7) TIMES_10(name##8) TIMES_10(name##9)

#ifdef ONE
TIMES_1(Test)
#elif defined(HUNDRED)
TIMES_100(A)
#else
TIMES_100(A) TIMES_100(B) TIMES_100(C) TIMES_100(D) TIMES_100(E)
TIMES_100(F) TIMES_100(G) TIMES_100(H) TIMES_100(I) TIMES_100(J)
#endif
