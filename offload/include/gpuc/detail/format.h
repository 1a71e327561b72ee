/* Turns printf's arguments into items. Their types say all, except whether a pointer is for a %s. */
#ifndef _GPUC_DETAIL_FORMAT_H
#define _GPUC_DETAIL_FORMAT_H

#include <gpuc/detail/post.h>
#include <type_traits>

namespace __gpuc {

/* Goes through the arguments of one call. */
struct arguments {
    const char *format;
    unsigned index;
    /* The last argument, which a `*` precision makes the limit of a text. */
    int previous;

    static __device__ __forceinline__ bool is_in(word low, word high, unsigned letter) {
        return letter < 128 && ((letter < 64 ? low : high) >> letter % 64 & 1);
    }

    /* Whether the current argument is a text, and if so how much of it may be read. */
    __device__ __forceinline__ bool is_text(unsigned &limit) const {
        enum { literal, width, precision } place = literal;
        unsigned earlier = index;
#pragma unroll 1
        for (const char *next = format; *next != 0; ++next) {
            unsigned letter = static_cast<unsigned char>(*next);
            if (place == literal) {
                place = letter == '%' ? width : literal;
                limit = ~0u;
            } else if (letter == '.') {
                place = precision;
                limit = 0;
            } else if (letter - '0' < 10) {
                limit = place == precision ? limit * 10 + (letter - '0') : limit;
            } else if (is_in(__GPUC_TAKES_ARGUMENT, letter)) {
                if (earlier-- == 0)
                    return letter == 's' || letter == 'S';
                /* A negative precision means none, and is over any length that printf can return. */
                limit = place == precision ? previous : limit;
                place = letter == '*' ? place : literal;
            } else if (!is_in(__GPUC_MODIFIERS, letter)) {
                place = literal;
            }
        }
        return false;
    }

    template <class T> __device__ __forceinline__ item take(T value) {
        item taken = convert(value);
        ++index;
        previous = int(taken.value);
        return taken;
    }

  private:
    template <bool condition> using item_if = typename std::enable_if<condition, item>::type;

    template <class T> __device__ __forceinline__ item convert(T *pointer) const {
        typedef typename std::remove_cv<T>::type pointee;
        typedef typename std::conditional<std::is_same<pointee, wchar_t>::value, wchar_t, char>::type character;
        unsigned limit = 0;
        if (is_text(limit))
            return text_item(reinterpret_cast<const character *>(word(pointer)), limit);
        return scalar_item(word(pointer));
    }

    __device__ __forceinline__ item convert(decltype(nullptr)) const { return convert(static_cast<char *>(nullptr)); }

    template <class T> __device__ __forceinline__ item_if<std::is_floating_point<T>::value> convert(T value) const {
        return scalar_item(__double_as_longlong(double(value)));
    }

    template <class T>
    __device__ __forceinline__ item_if<std::is_integral<T>::value || std::is_enum<T>::value> convert(T value) const {
        return scalar_item(word(value));
    }

    /* No conversion takes anything else, but a call that passes it still compiles elsewhere. */
    template <class T>
    __device__ __forceinline__ item_if<!std::is_arithmetic<T>::value && !std::is_enum<T>::value> convert(const T &) const {
        return scalar_item(0);
    }
};

template <class... Values> __GPUC_INLINE void print(const char *format, Values... values) {
    group lanes = {active()};
    arguments list = {format, 0, 0};
    item items[] = {item(), text_item(format), list.take(values)...};
    (void)list;

    /* One address on the stack means different bytes in each lane. */
    item shared = items[1];
    bool is_same = lanes.broadcast(shared.value) == shared.value && !is_private(format);
    bool is_shared = lanes.all(is_same && shared.length < __GPUC_MAX_SHARED_BYTES);
    /* The lanes agree on the length unless the program races; even then, they must agree. */
    shared.length = lanes.broadcast(shared.length);
    shared.words = is_shared ? shared.length / 8 + 1 : 0;
    items[1].words = is_shared ? 0 : items[1].words;
    post(lanes, __GPUC_HEAD_PRINTF_TO_STDOUT, shared, items);
}

[[noreturn]] __GPUC_INLINE void fail(const char *expression, const char *file, unsigned line, const char *function) {
    group lanes = {active()};
    item items[] = {item(), scalar_item(line), text_item(expression), text_item(file), text_item(function)};
    word end = post(lanes, __GPUC_HEAD_ASSERT, item(), items);
    /* Nothing promises that stores in flight survive a trap. */
    if (lanes.is_leader())
        wait_for_host(end, ~0u);
    sync(lanes.lanes);
    trap();
}

} // namespace __gpuc

#endif
