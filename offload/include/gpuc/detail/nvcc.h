/* The library under nvcc, which builds the standard names into itself. So its archives define gpuc_NAME. */
#ifndef _GPUC_DETAIL_NVCC_H
#define _GPUC_DETAIL_NVCC_H

#define __GPUC_OWN(result, name, parameters) extern "C" __device__ result name parameters;
#define __GPUC_FUNCTION(result, name, parameters) __GPUC_OWN(result, gpuc_##name, parameters)
#define __GPUC_BUILT_IN __GPUC_FUNCTION

/* nvcc passes `...` in a way of its own, so these go through the forms that take a list. */
#define __GPUC_VARIADIC(result, name, parameters)
#include <gpuc/detail/functions.h>

extern "C" {
extern __device__ FILE *const gpuc_stdin, *const gpuc_stdout, *const gpuc_stderr;
__device__ int gpuc_vfprintf(FILE *, const char *, const void *);
__device__ int gpuc_vsnprintf(char *, size_t, const char *, const void *);
__device__ int gpuc_vasprintf(char **, const char *, const void *);
__device__ int gpuc_vfscanf(FILE *, const char *, const void *);
__device__ int gpuc_vsscanf(const char *, const char *, const void *);
}

#define gpuc_errno (*gpuc___errno_location())

namespace __gpuc {

/* A va_list's contents: each argument promoted, and then naturally aligned. */
template <size_t N> struct list {
    alignas(8) char bytes[8 * N + 1];

    template <class... Values> __device__ list(Values... values) {
        size_t end = 0;
        size_t ends[] = {end, (end = put(end, promote(values)))...};
        (void)ends;
    }

    static __device__ double promote(float value) { return value; }
    template <class T> static __device__ auto promote(T value) -> decltype(+value) { return +value; }

    template <class T> __device__ size_t put(size_t end, T value) {
        static_assert(sizeof(T) == 4 || sizeof(T) == 8, "no conversion takes an argument of this type");
        size_t start = (end + sizeof(T) - 1) / sizeof(T) * sizeof(T);
        memcpy(bytes + start, &value, sizeof(T));
        return start + sizeof(T);
    }
};

} // namespace __gpuc

template <class... Values> __device__ int gpuc_fprintf(FILE *file, const char *format, Values... values) {
    return gpuc_vfprintf(file, format, __gpuc::list<sizeof...(values)>(values...).bytes);
}

template <class... Values> __device__ int gpuc_printf(const char *format, Values... values) {
    return gpuc_fprintf(gpuc_stdout, format, values...);
}

template <class... Values> __device__ int gpuc_snprintf(char *to, size_t size, const char *format, Values... values) {
    return gpuc_vsnprintf(to, size, format, __gpuc::list<sizeof...(values)>(values...).bytes);
}

template <class... Values> __device__ int gpuc_sprintf(char *to, const char *format, Values... values) {
    return gpuc_snprintf(to, ~size_t(0), format, values...);
}

template <class... Values> __device__ int gpuc_asprintf(char **result, const char *format, Values... values) {
    return gpuc_vasprintf(result, format, __gpuc::list<sizeof...(values)>(values...).bytes);
}

template <class... Values> __device__ int gpuc_fscanf(FILE *file, const char *format, Values... values) {
    return gpuc_vfscanf(file, format, __gpuc::list<sizeof...(values)>(values...).bytes);
}

template <class... Values> __device__ int gpuc_scanf(const char *format, Values... values) {
    return gpuc_fscanf(gpuc_stdin, format, values...);
}

template <class... Values> __device__ int gpuc_sscanf(const char *text, const char *format, Values... values) {
    return gpuc_vsscanf(text, format, __gpuc::list<sizeof...(values)>(values...).bytes);
}

#endif
