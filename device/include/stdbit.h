#ifndef _GPUC_STDBIT_H
#define _GPUC_STDBIT_H

#include <gpuc/defs.h>
#include <stdint.h>

#define __need_size_t
#include <stddef.h>

__GPUC_BEGIN

#define __STDC_VERSION_STDBIT_H__ 202311L
#define __STDC_ENDIAN_LITTLE__ __ORDER_LITTLE_ENDIAN__
#define __STDC_ENDIAN_BIG__ __ORDER_BIG_ENDIAN__
#define __STDC_ENDIAN_NATIVE__ __BYTE_ORDER__

#ifdef __cplusplus
#define __GPUC_BOOL bool
#else
#define __GPUC_BOOL _Bool
#endif

#define __GPUC_BIT_FUNCTIONS(type, suffix) \
    unsigned int stdc_leading_zeros_##suffix(type); \
    unsigned int stdc_leading_ones_##suffix(type); \
    unsigned int stdc_trailing_zeros_##suffix(type); \
    unsigned int stdc_trailing_ones_##suffix(type); \
    unsigned int stdc_first_leading_zero_##suffix(type); \
    unsigned int stdc_first_leading_one_##suffix(type); \
    unsigned int stdc_first_trailing_zero_##suffix(type); \
    unsigned int stdc_first_trailing_one_##suffix(type); \
    unsigned int stdc_count_zeros_##suffix(type); \
    unsigned int stdc_count_ones_##suffix(type); \
    __GPUC_BOOL stdc_has_single_bit_##suffix(type); \
    unsigned int stdc_bit_width_##suffix(type); \
    type stdc_bit_floor_##suffix(type); \
    type stdc_bit_ceil_##suffix(type);

__GPUC_BIT_FUNCTIONS(unsigned char, uc)
__GPUC_BIT_FUNCTIONS(unsigned short, us)
__GPUC_BIT_FUNCTIONS(unsigned int, ui)
__GPUC_BIT_FUNCTIONS(unsigned long, ul)
__GPUC_BIT_FUNCTIONS(unsigned long long, ull)

#define __GPUC_BY_TYPE(name, value) \
    __extension__ _Generic((value), \
        unsigned char: name##_uc, \
        unsigned short: name##_us, \
        unsigned int: name##_ui, \
        unsigned long: name##_ul, \
        unsigned long long: name##_ull)(value)

#define stdc_leading_zeros(value) __GPUC_BY_TYPE(stdc_leading_zeros, value)
#define stdc_leading_ones(value) __GPUC_BY_TYPE(stdc_leading_ones, value)
#define stdc_trailing_zeros(value) __GPUC_BY_TYPE(stdc_trailing_zeros, value)
#define stdc_trailing_ones(value) __GPUC_BY_TYPE(stdc_trailing_ones, value)
#define stdc_first_leading_zero(value) __GPUC_BY_TYPE(stdc_first_leading_zero, value)
#define stdc_first_leading_one(value) __GPUC_BY_TYPE(stdc_first_leading_one, value)
#define stdc_first_trailing_zero(value) __GPUC_BY_TYPE(stdc_first_trailing_zero, value)
#define stdc_first_trailing_one(value) __GPUC_BY_TYPE(stdc_first_trailing_one, value)
#define stdc_count_zeros(value) __GPUC_BY_TYPE(stdc_count_zeros, value)
#define stdc_count_ones(value) __GPUC_BY_TYPE(stdc_count_ones, value)
#define stdc_has_single_bit(value) __GPUC_BY_TYPE(stdc_has_single_bit, value)
#define stdc_bit_width(value) __GPUC_BY_TYPE(stdc_bit_width, value)
#define stdc_bit_floor(value) __GPUC_BY_TYPE(stdc_bit_floor, value)
#define stdc_bit_ceil(value) __GPUC_BY_TYPE(stdc_bit_ceil, value)

__GPUC_END

#endif
