// Questions that only the linker can answer, as in the C library's `link_time.rs`.
#ifndef _GPUC_CXX_FEATURES_H
#define _GPUC_CXX_FEATURES_H

// A program that can reach `__gpuc_mark_NAME()` uses the feature, and `__gpuc_uses_NAME()` says whether
// it does. They are weak so that the optimiser cannot use these bodies.
#define FEATURE(name)                                               \
  extern "C" [[gnu::weak, gnu::noinline]] void __gpuc_mark_##name() {} \
  extern "C" [[gnu::weak, gnu::noinline]] bool __gpuc_uses_##name() { return true; }

// The program makes a locale other than the classic one.
FEATURE(locales)
// The program names `std::cout` or one of its kin.
FEATURE(standard_streams)

#undef FEATURE

#endif
