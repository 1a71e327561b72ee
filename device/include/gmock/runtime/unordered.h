// `UnorderedElementsAre`, `IsSubsetOf` and `IsSupersetOf`, which pair elements with matchers.
#ifndef _GPUC_GMOCK_UNORDERED_H
#define _GPUC_GMOCK_UNORDERED_H

namespace testing {
namespace internal {

// Kuhn's algorithm. The search keeps its path on the heap, since a thread's stack is small.
GMOCK_LIBRARY_ ElementMatcherPairs FindMaxBipartiteMatching(const MatchMatrix &graph) {
  constexpr size_t kNone = ~size_t(0);
  const size_t matchers = graph.RhsSize();
  std::vector<size_t> element_of(matchers, kNone), tried_for(matchers, kNone);
  ElementMatcherPairs path;
  for (size_t start = 0; start < graph.LhsSize(); start++) {
    for (path.emplace_back(start, 0); !path.empty();) {
      auto &[element, matcher] = path.back();
      while (matcher < matchers && (tried_for[matcher] == start || !graph.HasEdge(element, matcher))) matcher++;
      if (matcher == matchers) {
        path.pop_back();
      } else if (tried_for[matcher] = start; element_of[matcher] != kNone) {
        path.emplace_back(element_of[matcher], 0);
      } else {
        for (const ElementMatcherPair &step : path) element_of[step.second] = step.first;
        path.clear();
      }
    }
  }
  for (size_t element = 0; element < graph.LhsSize(); element++)
    for (size_t matcher = 0; matcher < matchers; matcher++)
      if (element_of[matcher] == element) path.emplace_back(element, matcher);
  return path;
}

GMOCK_LIBRARY_ void DescribeUnordered(const std::vector<const MatcherDescriberInterface *> &matchers,
                                      UnorderedMatcherRequire::Flags kind, bool is_negated, std::ostream *out) {
  const size_t count = matchers.size();
  const bool is_exact = kind == UnorderedMatcherRequire::ExactMatch;
  if (!is_exact) {
    const char *map = kind == UnorderedMatcherRequire::Superset ? "a surjection" : "an injection";
    *out << (is_negated ? "no" : "") << (is_negated ? __builtin_strchr(map, ' ') : map)
         << " from elements to requirements exists such that:\n";
  } else if (count == 0) {
    *out << (is_negated ? "isn't empty" : "is empty");
  } else if (count == 1) {
    *out << (is_negated ? "doesn't have 1 element, or has 1 element that " : "has 1 element and that element ");
    return is_negated ? matchers[0]->DescribeNegationTo(out) : matchers[0]->DescribeTo(out);
  } else {
    *out << (is_negated ? "doesn't have " : "has ") << count << " elements"
         << (is_negated ? ", or there exists no" : " and there exists some") << " permutation of elements such that:\n";
  }
  for (size_t index = 0; index < count; index++) {
    if (is_exact)
      *out << (index ? ", and\n" : "") << " - element #" << index << " ";
    else
      *out << (index ? "\n" : "") << " - an element ";
    matchers[index]->DescribeTo(out);
  }
}

inline void UnorderedElementsAreMatcherImplBase::DescribeToImpl(std::ostream *out) const {
  DescribeUnordered(matcher_describers_, match_flags_, false, out);
}

inline void UnorderedElementsAreMatcherImplBase::DescribeNegationToImpl(std::ostream *out) const {
  DescribeUnordered(matcher_describers_, match_flags_, true, out);
}

// Whether everything that needs a partner has a candidate.
GMOCK_LIBRARY_ bool UnorderedElementsAreMatcherImplBase::VerifyMatchMatrix(const Strings &printed, const MatchMatrix &graph,
                                                                           MatchResultListener *listener) const {
  const size_t elements = graph.LhsSize(), matchers = graph.RhsSize();
  std::ostream *out = listener->stream();
  const bool has_wrong_size = match_flags_ == UnorderedMatcherRequire::ExactMatch && elements != matchers;
  if (has_wrong_size && elements != 0) *listener << "which has " << Elements(elements) << "\n";
  size_t lone_matchers = 0, lone_elements = 0;
  for (size_t matcher = 0; match_flags_ & UnorderedMatcherRequire::Superset && matcher < matchers; matcher++) {
    size_t element = 0;
    while (element < elements && !graph.HasEdge(element, matcher)) element++;
    if (element < elements) continue;
    *listener << (lone_matchers++ ? ",\n" : "where the following matchers don't match any elements:\n") << "matcher #"
              << matcher << ": ";
    if (out) matcher_describers_[matcher]->DescribeTo(out);
  }
  for (size_t element = 0; match_flags_ & UnorderedMatcherRequire::Subset && element < elements; element++) {
    size_t matcher = 0;
    while (matcher < matchers && !graph.HasEdge(element, matcher)) matcher++;
    if (matcher < matchers) continue;
    if (lone_elements++ == 0 && (lone_matchers || has_wrong_size)) *listener << "\nand ";
    if (out)
      *out << (lone_elements > 1 ? ",\n" : "where the following elements don't match any matchers:\n") << "element #"
           << element << ": " << printed[element];
  }
  return !has_wrong_size && lone_matchers + lone_elements == 0;
}

GMOCK_LIBRARY_ bool UnorderedElementsAreMatcherImplBase::FindPairing(const MatchMatrix &graph,
                                                                     MatchResultListener *listener) const {
  const ElementMatcherPairs pairs = FindMaxBipartiteMatching(graph);
  const bool lacks_matcher = match_flags_ & UnorderedMatcherRequire::Superset && pairs.size() < graph.RhsSize();
  const bool lacks_element = match_flags_ & UnorderedMatcherRequire::Subset && pairs.size() < graph.LhsSize();
  const char *separator = "";
  if (lacks_matcher || lacks_element) {
    *listener << (lacks_matcher ? "where no permutation of the elements can satisfy all matchers"
                                : "where not all elements can be matched")
              << ", and the closest match is " << pairs.size() << " of " << graph.RhsSize()
              << " matchers with the pairings:\n{";
    for (const auto &[element, matcher] : pairs)
      *listener << std::exchange(separator, ",") << "\n  (element #" << element << ", matcher #" << matcher << ")";
    *listener << "\n}";
    return false;
  }
  if (separator = "where:\n"; pairs.size() > 1)
    for (const auto &[element, matcher] : pairs)
      *listener << std::exchange(separator, ",\n") << " - element #" << element << " is matched by matcher #" << matcher;
  return true;
}

}  // namespace internal
}  // namespace testing

#endif
