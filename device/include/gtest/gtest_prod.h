// For code that is not a test.
#ifndef _GPUC_GTEST_PROD_H
#define _GPUC_GTEST_PROD_H

#define FRIEND_TEST(suite, name) friend class suite##_##name##_Test

#endif
