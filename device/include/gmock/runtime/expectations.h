// An EXPECT_CALL's count and clauses, and the order among several.
#ifndef _GPUC_GMOCK_EXPECTATIONS_H
#define _GPUC_GMOCK_EXPECTATIONS_H

namespace testing {

inline Expectation::Expectation() {}
inline Expectation::Expectation(const std::shared_ptr<internal::ExpectationBase> &base) : expectation_base_(base) {}
GMOCK_LIBRARY_ Expectation::~Expectation() {}

GMOCK_LIBRARY_ void Sequence::AddExpectation(const Expectation &next) const {
  Expectation &last = *last_expectation_;
  if (last.expectation_base_ && last != next) next.expectation_base_->immediate_prerequisites_ += last;
  last = next;
}

GMOCK_LIBRARY_ InSequence::InSequence() : sequence_created_(!internal::g_gmock_implicit_sequence.get()) {
  if (sequence_created_) internal::g_gmock_implicit_sequence.set(new Sequence);
}

GMOCK_LIBRARY_ InSequence::~InSequence() {
  if (!sequence_created_) return;
  delete internal::g_gmock_implicit_sequence.get();
  internal::g_gmock_implicit_sequence.set(nullptr);
}

namespace internal {

inline ThreadLocal<Sequence *> g_gmock_implicit_sequence;

// Calls `visit` with each of the set. Where that returns another set, it is visited too.
template <class Visit> void Walk(const ExpectationSet &first, Visit visit) {
  std::vector<const ExpectationSet *> waiting;
  for (const ExpectationSet *set = &first;; set = waiting.back(), waiting.pop_back()) {
    for (const Expectation &each : *set)
      if (const ExpectationSet *more = visit(each)) waiting.push_back(more);
    if (waiting.empty()) return;
  }
}

GMOCK_LIBRARY_ ExpectationBase::ExpectationBase(const char *file, int line, const std::string &text)
    : file_(file),
      line_(line),
      source_text_(text),
      cardinality_specified_(),
      cardinality_(Exactly(1)),
      call_count_(),
      retired_(),
      extra_matcher_specified_(),
      repeated_action_specified_(),
      retires_on_saturation_(),
      last_clause_(kNone),
      action_count_checked_() {}

// Each expectation owns the ones before it. They are freed in a loop, since a long sequence would overflow the stack.
GMOCK_LIBRARY_ ExpectationBase::~ExpectationBase() {
  std::vector<Expectation> owned(immediate_prerequisites_.begin(), immediate_prerequisites_.end());
  immediate_prerequisites_ = {};
  while (!owned.empty()) {
    const Expectation last = std::move(owned.back());
    owned.pop_back();
    if (last.expectation_base_.use_count() != 1) continue;
    for (const Expectation &earlier : std::exchange(last.expectation_base_->immediate_prerequisites_, {}))
      owned.push_back(earlier);
  }
}

inline void ExpectationBase::SpecifyCardinality(const Cardinality &cardinality) {
  cardinality_ = cardinality;
  cardinality_specified_ = true;
}

GMOCK_LIBRARY_ void ExpectationBase::UntypedTimes(const Cardinality &cardinality) {
  if (last_clause_ >= kTimes)
    ExpectSpecProperty(false, last_clause_ == kTimes ? ".Times() cannot appear more than once in an EXPECT_CALL()."
                                                     : ".Times() may only appear *before* .InSequence(), .WillOnce(), "
                                                       ".WillRepeatedly(), or .RetiresOnSaturation(), not after.");
  last_clause_ = kTimes;
  SpecifyCardinality(cardinality);
}

GMOCK_LIBRARY_ void ExpectationBase::RetireAllPreRequisites() {
  if (retired_) return;
  Walk(immediate_prerequisites_, [](const Expectation &each) {
    ExpectationBase &earlier = *each.expectation_base_;
    return std::exchange(earlier.retired_, true) ? nullptr : &earlier.immediate_prerequisites_;
  });
}

GMOCK_LIBRARY_ bool ExpectationBase::AllPrerequisitesAreSatisfied() const {
  bool are_satisfied = true;
  Walk(immediate_prerequisites_, [&](const Expectation &each) {
    are_satisfied = are_satisfied && each.expectation_base_->IsSatisfied();
    return are_satisfied ? &each.expectation_base_->immediate_prerequisites_ : nullptr;
  });
  return are_satisfied;
}

// One that has been called had all that came before it satisfied.
GMOCK_LIBRARY_ void ExpectationBase::FindUnsatisfiedPrerequisites(ExpectationSet *found) const {
  Walk(immediate_prerequisites_, [&](const Expectation &each) {
    const ExpectationBase &earlier = *each.expectation_base_;
    const bool is_satisfied = earlier.IsSatisfied();
    if (!is_satisfied) *found += each;
    return is_satisfied && earlier.call_count_ == 0 ? &earlier.immediate_prerequisites_ : nullptr;
  });
}

GMOCK_LIBRARY_ void ExpectationBase::DescribeCallCountTo(std::ostream *out) const {
  const char *const states[2][2] = {{"unsatisfied", "satisfied"}, {"over-saturated", "saturated"}};
  cardinality_.DescribeTo(&(*out << "         Expected: to be "));
  Cardinality::DescribeActualCallCountTo(call_count_, &(*out << "\n           Actual: "));
  *out << " - " << states[IsSaturated()][IsSatisfied()] << (retired_ ? " and retired" : " and active");
}

// Warns once if the actions do not fit the `Times`.
GMOCK_LIBRARY_ void ExpectationBase::CheckActionCountIfNotDone() const {
  if (std::exchange(action_count_checked_, true) || !cardinality_specified_) return;
  const long once = long(untyped_actions_.size());
  const bool has_too_many = once + repeated_action_specified_ > cardinality_.ConservativeUpperBound();
  if (!has_too_many && (repeated_action_specified_ || once == 0 || once >= cardinality_.ConservativeLowerBound())) return;
  std::ostringstream text;
  DescribeLocationTo(&text);
  text << (has_too_many ? "Too many" : "Too few") << " actions specified in " << source_text_ << "...\nExpected to be ";
  cardinality_.DescribeTo(&text);
  text << (has_too_many ? ", but has " : ", but has only ") << once << (once == 1 ? " WillOnce()" : " WillOnce()s")
       << (repeated_action_specified_ ? " and a WillRepeatedly()." : ".");
  Log(kWarning, text.str(), -1);
}

}  // namespace internal
}  // namespace testing

#endif
