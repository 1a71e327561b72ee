// With these lists empty, each program instantiates the members of std::string that it uses.
#ifndef _GPUC_CXX_STRING_EXTERN_TEMPLATE_LISTS_H
#define _GPUC_CXX_STRING_EXTERN_TEMPLATE_LISTS_H

#define _LIBCPP_STRING_V1_EXTERN_TEMPLATE_LIST(declare, character)
#define _LIBCPP_STRING_UNSTABLE_EXTERN_TEMPLATE_LIST(declare, character)

#endif
