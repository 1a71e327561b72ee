// How often a call is expected. It ends <gmock/gmock-cardinalities.h>.
#ifndef _GPUC_GMOCK_CARDINALITIES_H
#define _GPUC_GMOCK_CARDINALITIES_H

#include <gmock/internal/gmock-internal-utils.h>

namespace testing {
namespace internal {

GMOCK_LIBRARY_ void DescribeTimes(const char *lead, int count, std::ostream *out) {
  *out << lead;
  if (count == 1 || count == 2)
    *out << (count == 1 ? "once" : "twice");
  else
    *out << count << " times";
}

class CallRange final : public CardinalityInterface {
 public:
  CallRange(int least, int most) : least_(std::max(least, 0)), most_(std::max(most, least_)) {
    if (least < 0 || most < least) Refuse(least, most);
  }

  int ConservativeLowerBound() const override { return least_; }
  int ConservativeUpperBound() const override { return most_; }
  bool IsSatisfiedByCallCount(int count) const override { return count >= least_ && count <= most_; }
  bool IsSaturatedByCallCount(int count) const override { return count >= most_; }

  void DescribeTo(std::ostream *out) const override {
    if (least_ == most_)
      Cardinality::DescribeActualCallCountTo(least_, out);
    else if (least_ == 0 && most_ == INT_MAX)
      *out << "called any number of times";
    else if (least_ == 0)
      DescribeTimes("called at most ", most_, out);
    else if (most_ == INT_MAX)
      DescribeTimes("called at least ", least_, out);
    else
      *out << "called between " << least_ << " and " << most_ << " times";
  }

 private:
  __GPUC_TEST_COLD static void Refuse(int least, int most) {
    Message text("The invocation ");
    if (least < 0 || most < 0)
      text << (least < 0 ? "lower" : "upper") << " bound must be >= 0, but is actually " << (least < 0 ? least : most) << ".";
    else
      text << "upper bound (" << most << ") must be >= the invocation lower bound (" << least << ").";
    Expect(false, __FILE__, __LINE__, text);
  }

  int least_, most_;
};

}  // namespace internal

inline void Cardinality::DescribeActualCallCountTo(int count, std::ostream *out) {
  if (count > 0)
    internal::DescribeTimes("called ", count, out);
  else
    *out << "never called";
}

GMOCK_LIBRARY_ Cardinality Between(int least, int most) { return Cardinality(new internal::CallRange(least, most)); }
inline Cardinality Exactly(int count) { return Between(count, count); }
inline Cardinality AtLeast(int count) { return Between(count, INT_MAX); }
inline Cardinality AtMost(int count) { return Between(0, count); }
inline Cardinality AnyNumber() { return AtLeast(0); }

}  // namespace testing

#endif
