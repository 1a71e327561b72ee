#ifndef _GPUC_UCHAR_H
#define _GPUC_UCHAR_H

#include <gpuc/defs.h>
#include <gpuc/wide_types.h>

#define __need_size_t
#include <stddef.h>

__GPUC_BEGIN

#ifndef __cplusplus
typedef __CHAR16_TYPE__ char16_t;
typedef __CHAR32_TYPE__ char32_t;
#endif

size_t mbrtoc16(char16_t *__restrict, const char *__restrict, size_t, mbstate_t *__restrict);
size_t c16rtomb(char *__restrict, char16_t, mbstate_t *__restrict);
size_t mbrtoc32(char32_t *__restrict, const char *__restrict, size_t, mbstate_t *__restrict);
size_t c32rtomb(char *__restrict, char32_t, mbstate_t *__restrict);

__GPUC_END

#endif
