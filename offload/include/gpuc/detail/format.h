/* printf and assert. A call site only lists its arguments as items, and the rest is shared where calls.h allows. */
#ifndef _GPUC_DETAIL_FORMAT_H
#define _GPUC_DETAIL_FORMAT_H

#include <gpuc/detail/post.h>
#include <type_traits>

namespace __gpuc {

template <bool condition> using item_if = typename std::enable_if<condition, item>::type;

/* An argument's type says all, except whether a pointer is for a %s. It counts as a text until the format is read. */
template <class T> __GPUC_INLINE item argument(T *pointer) {
    bool is_wide = std::is_same<typename std::remove_cv<T>::type, wchar_t>::value;
    return {word(pointer), is_wide ? item::wide_text : item::text, 0};
}

__GPUC_INLINE item argument(decltype(nullptr)) { return text_item(nullptr); }

template <class T> __GPUC_INLINE item_if<std::is_floating_point<T>::value> argument(T value) {
    return scalar_item(__double_as_longlong(double(value)));
}

template <class T> __GPUC_INLINE item_if<std::is_integral<T>::value || std::is_enum<T>::value> argument(T value) {
    return scalar_item(word(value));
}

/* No conversion takes anything else, but a call that passes it still compiles elsewhere. */
template <class T> __GPUC_INLINE item_if<!std::is_arithmetic<T>::value && !std::is_enum<T>::value> argument(const T &) {
    return scalar_item(0);
}

template <class... Values> struct has_pointer : std::false_type {};
template <class T, class... Rest>
struct has_pointer<T, Rest...>
    : std::integral_constant<bool, std::is_pointer<T>::value || std::is_same<T, decltype(nullptr)>::value || has_pointer<Rest...>::value> {};

__GPUC_INLINE bool is_in(word low, word high, unsigned letter) {
    return letter < 128 && ((letter < 64 ? low : high) >> letter % 64 & 1);
}

/* Makes a scalar of each argument that is not for a %s, and gives the others their limit. */
__GPUC_INLINE void find_texts(const char *format, on_stack<item> next, unsigned count) {
    enum { literal, width, precision } place = literal;
    unsigned limit = no_limit;
#pragma unroll 1
    while (count > 0) {
        unsigned letter = static_cast<unsigned char>(*format);
        if (letter == 0) {
            next->kind = item::scalar, next += 1, --count;
            continue;
        }
        ++format;
        if (place == literal) {
            place = letter == '%' ? width : literal;
            limit = no_limit;
        } else if (letter == '.') {
            place = precision;
            limit = 0;
        } else if (letter - '0' < 10) {
            limit = place == precision ? limit * 10 + (letter - '0') : limit;
        } else if (is_in(__GPUC_TAKES_ARGUMENT, letter)) {
            if (letter != 's' && letter != 'S')
                next->kind = item::scalar;
            next->length = limit;
            /* A negative precision means none, and is over any length that printf can return. */
            limit = place == precision ? unsigned(next->value) : limit;
            place = letter == '*' ? place : literal;
            next += 1, --count;
        } else if (!is_in(__GPUC_MODIFIERS, letter)) {
            place = literal;
        }
    }
}

/* The first item is room for the format. Lanes that meet here may come from different calls. */
__GPUC_OUT_OF_LINE_IF_SAFE void send_printf(const char *format, on_stack<item> items, unsigned count) {
    if (!format)
        return;
    *items = text_item(format);
    record it;
    start_message(&it, __GPUC_HEAD_PRINTF_TO_STDOUT, items, count);
    post({active()}, &it);
}

/* A kernel that prints no pointer does not get the parser. */
__GPUC_OUT_OF_LINE_IF_SAFE void send_printf_with_pointers(const char *format, on_stack<item> items, unsigned count) {
    if (format)
        find_texts(format, &items[1], count - 1);
    send_printf(format, items, count);
}

template <class... Values> __GPUC_INLINE void print(const char *format, Values... values) {
    item items[1 + sizeof...(values)];
    item *last = items;
    const int in_order[] = {0, (*++last = argument(values), 0)...};
    (void)in_order, (void)last;
    if (has_pointer<Values...>::value)
        send_printf_with_pointers(format, items, 1 + sizeof...(values));
    else
        send_printf(format, items, 1 + sizeof...(values));
}

/* This is a call on every target, since nothing is live across it. ptxas does not hold a callee to the limit of
 * setmaxnreg, so it must itself stay within the lowest, 24 registers.
 */
[[noreturn]] __GPUC_OUT_OF_LINE void fail(const char *expression, const char *file, unsigned line, const char *function) {
    group lanes = {active()};
    /* The host reports only the first failure. It must have read that, since stores in flight may not survive a trap. */
    if (lanes.is_leader()) {
        item items[] = {scalar_item(line), text_item(expression), text_item(file), text_item(function)};
        record it;
        start_message(&it, __GPUC_HEAD_ASSERT, items, sizeof items / sizeof *items);
        write_record(&it, true);
        wait_until<run_is_read>(&it);
    }
    sync(lanes.lanes);
    trap();
}

} // namespace __gpuc

#endif
