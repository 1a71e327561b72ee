// The placeholders of std::bind.
#ifndef _GPUC_CXX_FUNCTIONAL_BIND_H
#define _GPUC_CXX_FUNCTIONAL_BIND_H

#include_next <__functional/bind.h>

#ifndef _LIBCPP_CXX03_LANG
_LIBCPP_BEGIN_NAMESPACE_STD
namespace placeholders {
inline constexpr __ph<1> _1{};
inline constexpr __ph<2> _2{};
inline constexpr __ph<3> _3{};
inline constexpr __ph<4> _4{};
inline constexpr __ph<5> _5{};
inline constexpr __ph<6> _6{};
inline constexpr __ph<7> _7{};
inline constexpr __ph<8> _8{};
inline constexpr __ph<9> _9{};
inline constexpr __ph<10> _10{};
}  // namespace placeholders
_LIBCPP_END_NAMESPACE_STD
#endif

#endif
