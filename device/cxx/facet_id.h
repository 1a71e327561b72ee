// What a `std::locale::id` holds.
#ifndef _GPUC_CXX_FACET_ID_H
#define _GPUC_CXX_FACET_ID_H

#include <__locale>

namespace gpuc {
// Its address tells it from the others. That of a program's own facet is all zeros.
struct FacetId {
  const void *classic;
  std::locale::category category;
};
static_assert(sizeof(FacetId) == sizeof(std::locale::id));
}  // namespace gpuc

#endif
