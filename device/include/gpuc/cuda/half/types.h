// The classes, with the layouts of CUDA's. See define.h.

struct __align__(2) __GPUC_ONE_RAW { unsigned short x; };
struct __align__(4) __GPUC_TWO_RAW { unsigned short x, y; };

struct __align__(2) __GPUC_ONE {
  __GPUC_ONE() = default;
  constexpr __GPUC_ONE(const __GPUC_ONE_RAW &__raw) : __x(__raw.x) {}
  operator __GPUC_ONE_RAW() const { return {__x}; }

  // A volatile one, as in shared memory, is read and written through its bits.
  operator __GPUC_ONE_RAW() const volatile { return {__x}; }
  __GPUC_ONE &operator=(const __GPUC_ONE_RAW &__raw) { return __x = __raw.x, *this; }
  volatile __GPUC_ONE &operator=(const __GPUC_ONE_RAW &__raw) volatile { return __x = __raw.x, *this; }
  volatile __GPUC_ONE &operator=(const volatile __GPUC_ONE_RAW &__raw) volatile { return __x = __raw.x, *this; }

  // To and from the compiler's type. <gtest/gtest.h> looks for these.
  constexpr __GPUC_NATIVE __native() const { return __builtin_bit_cast(__GPUC_NATIVE, __x); }
  static constexpr __GPUC_ONE __of(__GPUC_NATIVE __value) {
    return __GPUC_ONE_RAW{__builtin_bit_cast(unsigned short, __value)};
  }

  // From the other 16-bit class.
  template <class Other, class = decltype(Other::__of(0))>
  constexpr explicit __GPUC_ONE(const Other &__other) : __GPUC_ONE(__of(float(__other.__native()))) {}

#ifdef __GPUC_CONVERSIONS
  template <class _Tp, typename __gpuc::narrow::Only<__is_arithmetic(_Tp) || __is_enum(_Tp)>::Type = 0>
  constexpr __GPUC_ONE(_Tp __value) : __GPUC_ONE(__of(__GPUC_NATIVE(__gpuc::narrow::Widened<_Tp>(__value)))) {}
  template <class _Tp, typename __gpuc::narrow::Only<__is_arithmetic(_Tp)>::Type = 0> __GPUC_ONE &operator=(_Tp __value) {
    return *this = __GPUC_ONE(__value);
  }

  constexpr operator float() const { return __native(); }
  constexpr explicit operator __GPUC_NATIVE() const { return __native(); }
  constexpr operator bool() const { return (__x & 0x7fff) != 0; }
#define __GPUC_TO(_Tp) operator _Tp() const { return __gpuc::narrow::to_integer<_Tp>(__gpuc::narrow::_rz, __native()); }
  __GPUC_TO(char) __GPUC_TO(signed char) __GPUC_TO(short) __GPUC_TO(int) __GPUC_TO(long) __GPUC_TO(long long)
  __GPUC_TO(unsigned char) __GPUC_TO(unsigned short) __GPUC_TO(unsigned) __GPUC_TO(unsigned long)
  __GPUC_TO(unsigned long long)
#undef __GPUC_TO
#endif

 protected:
  unsigned short __x;
};

struct __align__(4) __GPUC_TWO {
  __GPUC_ONE x, y;

  __GPUC_TWO() = default;
  constexpr __GPUC_TWO(const __GPUC_ONE &__low, const __GPUC_ONE &__high) : x(__low), y(__high) {}
  constexpr __GPUC_TWO(const __GPUC_TWO_RAW &__raw) : x(__GPUC_ONE_RAW{__raw.x}), y(__GPUC_ONE_RAW{__raw.y}) {}
  operator __GPUC_TWO_RAW() const { return __builtin_bit_cast(__GPUC_TWO_RAW, *this); }

  using __Vector = __gpuc::narrow::Pair<__GPUC_NATIVE>;
  __Vector __vector() const { return __builtin_bit_cast(__Vector, *this); }
  static __GPUC_TWO __of_vector(__Vector __value) { return __builtin_bit_cast(__GPUC_TWO, __value); }
};
