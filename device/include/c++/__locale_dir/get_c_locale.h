// Numbers, dates and multibyte text are the same in both locales, so a constant will do.
#ifndef _GPUC_CXX_LOCALE_DIR_GET_C_LOCALE_H
#define _GPUC_CXX_LOCALE_DIR_GET_C_LOCALE_H

#include <__locale_dir/locale_base_api.h>

#define _LIBCPP_GET_C_LOCALE LC_GLOBAL_LOCALE

#endif
