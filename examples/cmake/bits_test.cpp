#include "bits.h"

#include <gtest/gtest.h>

TEST(RoundUp, GivesOneForZero) { EXPECT_EQ(round_up_to_power(0), 1u); }

class Power : public testing::TestWithParam<unsigned> {};

TEST_P(Power, StaysAsItIs) { EXPECT_EQ(round_up_to_power(GetParam()), GetParam()); }
TEST_P(Power, DoublesForOneMore) { EXPECT_EQ(round_up_to_power(GetParam() + 1), 2 * GetParam()); }

INSTANTIATE_TEST_SUITE_P(Some, Power, testing::Values(1, 64, 1 << 30));
