// What is left of exceptions where none can be caught: a `throw` ends the program, so none is ever current.

#include <private_typeinfo.h>

#include <exception>
#include <typeinfo>

namespace gpuc {
namespace {

struct Object {
  const std::type_info *type;
  const char *address;
};

// Searches the bases with a list and no recursion, which would leave the program's stack without a bound.
const std::exception *as_exception(Object thrown) {
  using namespace __cxxabiv1;
  constexpr int MOST_PENDING = 16;
  Object pending[MOST_PENDING];
  pending[0] = thrown;
  for (int count = 1; count != 0;) {
    const auto [type, address] = pending[--count];
    if (*type == typeid(std::exception)) return reinterpret_cast<const std::exception *>(address);
    if (typeid(*type) == typeid(__si_class_type_info)) {
      pending[count++] = {static_cast<const __si_class_type_info *>(type)->__base_type, address};
    } else if (typeid(*type) == typeid(__vmi_class_type_info)) {
      const auto *derived = static_cast<const __vmi_class_type_info *>(type);
      const __base_class_type_info *base = derived->__base_info, *end = base + derived->__base_count;
      for (; base != end && count != MOST_PENDING; ++base) {
        long offset = base->__offset_flags >> base->__offset_shift;
        // For a virtual base, that is where the virtual table has the offset.
        if (base->__offset_flags & base->__virtual_mask)
          offset = *reinterpret_cast<const long *>(*reinterpret_cast<const char *const *>(address) + offset);
        pending[count++] = {base->__base_type, address + offset};
      }
    }
  }
  return nullptr;
}

}  // namespace

// `gpuc-cc` puts this in place of `__cxa_throw`: see its `link/cxx/throws.rs`.
extern "C" [[noreturn, gnu::cold]] void __gpuc_cxx_throw(const char *message, const char *object,
                                                         const std::type_info *type) {
  if (*type == typeid(const char *) || *type == typeid(char *))
    __gpuc_fatal(message, *reinterpret_cast<const char *const *>(object));
  const std::exception *exception = as_exception({type, object});
  __gpuc_fatal(message, exception ? exception->what() : "it has no what()");
}

}  // namespace gpuc

// libc++abi's end, for a class whose description is damaged.
extern "C" [[noreturn]] void __abort_message(const char *message, ...) { __gpuc_fatal("%s", message); }

namespace std {

int uncaught_exceptions() noexcept { return 0; }
bool uncaught_exception() noexcept { return false; }

// Each is null.
exception_ptr::exception_ptr(const exception_ptr &) noexcept = default;
exception_ptr &exception_ptr::operator=(const exception_ptr &) noexcept = default;
exception_ptr::~exception_ptr() noexcept {}
exception_ptr current_exception() noexcept { return nullptr; }
// NOLINTNEXTLINE(performance-unnecessary-value-param): the standard has chosen it.
void rethrow_exception(exception_ptr) { __gpuc_fatal("std::rethrow_exception was given a null pointer"); }

nested_exception::nested_exception() noexcept = default;
nested_exception::~nested_exception() noexcept = default;
void nested_exception::rethrow_nested() const { terminate(); }

}  // namespace std
