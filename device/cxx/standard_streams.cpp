// `std::cout` and its kin.
//
// Each is a constant that only stands for a stream which every thread has for itself, and builds when it first
// needs it. `gpuc-cc` makes each access to a stream's fields ask for that: see its `link/cxx/streams.rs`.
//
// <iostream> must not be included, since it declares these names with other types.

#include <climits>
#include <cstddef>
#include <cstdio>
#include <cwchar>
#include <istream>
#include <new>
#include <ostream>
#include <std_stream.h>
#include <utility>

#include "features.h"
#include "virtual_tables.h"

extern "C" bool __gpuc_write_part(FILE *file, const char *bytes, size_t length);

namespace gpuc {
namespace {

enum class Kind { in, out, error, log };

// Sends text on at once, so that a trap loses none of it. The host puts each thread's line together.
template <class Char> class Output final : public std::basic_streambuf<Char> {
 public:
  Output(FILE *file, bool flushes) : file_(file), flushes_(flushes) {}

 private:
  using Traits = std::char_traits<Char>;

  bool send(const char *text, size_t count) { return __gpuc_write_part(file_, text, count); }

  bool send(const wchar_t *text, size_t count) {
    char bytes[64 + MB_LEN_MAX];
    mbstate_t state{};
    for (size_t at = 0, length = 0; at != count;) {
      const size_t size = std::wcrtomb(bytes + length, text[at++], &state);
      if (size == size_t(-1)) return false;
      length += size;
      if ((length >= 64 || at == count) && !send(bytes, std::exchange(length, 0))) return false;
    }
    return true;
  }

  std::streamsize xsputn(const Char *text, std::streamsize count) override {
    return count > 0 && send(text, count) ? count : 0;
  }

  Traits::int_type overflow(Traits::int_type number) override {
    if (number == Traits::eof()) return Traits::not_eof(number);
    const Char character = Traits::to_char_type(number);
    return send(&character, 1) ? number : Traits::eof();
  }

  int sync() override { return !flushes_ || send("", 0) ? 0 : -1; }

  FILE *file_;
  bool flushes_;
};

template <class Char> std::basic_ostream<Char> *tied_to();

// One thread's stream.
template <class Char, Kind kind> struct Own {
  Own() : buffer(kind == Kind::out ? stdout : stderr, kind != Kind::error), stream(&buffer) {
    // It flushes after each `<<`, which its buffer ignores so that lines stay whole.
    if constexpr (kind == Kind::error) stream.setf(std::ios_base::unitbuf), stream.tie(tied_to<Char>());
  }

  Output<Char> buffer;
  std::basic_ostream<Char> stream;
};

template <class Char> struct Own<Char, Kind::in> {
  Own() : buffer(stdin, &state), stream(&buffer) { stream.tie(tied_to<Char>()); }

  mbstate_t state{};
  std::__stdinbuf<Char> buffer;
  std::basic_istream<Char> stream;
};

// It is never destroyed, so that any destructor can use it.
template <class Char, Kind kind> std::ios_base *own() {
  using Stream = Own<Char, kind>;
  alignas(Stream) static thread_local unsigned char room[sizeof(Stream)];
  static thread_local bool is_built;
  __gpuc_mark_standard_streams();
  if (!is_built) [[unlikely]] {
    is_built = true;
    (new (room) Stream)->stream.imbue(std::locale::classic());
  }
  return &std::launder(reinterpret_cast<Stream *>(room))->stream;
}

}  // namespace

// The `std::basic_ios` of a shared stream. Its fields lie as libc++'s do.
struct SharedBase {
  Slot *virtual_table;
  char before[offsetof(std::ios_base, __rdbuf_) - sizeof(void *)];
  std::ios_base *(*own)();
  // Any other stream has its locale here, or null before that.
  const void *tag;
  char after[sizeof(std::ios) - offsetof(std::ios_base, __loc_) - sizeof(void *)];
};
static_assert(offsetof(SharedBase, tag) == offsetof(std::ios_base, __loc_));
// It is no constant, so that no other can get its address.
static char shared_tag;

struct SharedOutput {
  Slot *virtual_table;
  SharedBase base;
};

struct SharedInput {
  Slot *virtual_table;
  std::streamsize count = 0;
  SharedBase base;
};
static_assert(sizeof(SharedOutput) == sizeof(std::wostream) && sizeof(SharedInput) == sizeof(std::wistream));

// Each class has two virtual tables in one array. In each, the functions follow three other words.
VIRTUAL_TABLES(Input_char, "13basic_istreamIcNS_11char_traitsIcEEE")
VIRTUAL_TABLES(Output_char, "13basic_ostreamIcNS_11char_traitsIcEEE")
VIRTUAL_TABLES(Input_wchar_t, "13basic_istreamIwNS_11char_traitsIwEEE")
VIRTUAL_TABLES(Output_wchar_t, "13basic_ostreamIwNS_11char_traitsIwEEE")

#define STREAM(name, length, Class, Char, kind)                           \
  extern const Shared##Class name __asm__("_ZNSt3__1" #length #name "E"); \
  constinit const Shared##Class name{.virtual_table = Class##_##Char + 3, \
                                     .base = {Class##_##Char + 8, {}, own<Char, Kind::kind>, &shared_tag, {}}};

STREAM(cin, 3, Input, char, in)
STREAM(cout, 4, Output, char, out)
STREAM(cerr, 4, Output, char, error)
STREAM(clog, 4, Output, char, log)
STREAM(wcin, 4, Input, wchar_t, in)
STREAM(wcout, 5, Output, wchar_t, out)
STREAM(wcerr, 5, Output, wchar_t, error)
STREAM(wclog, 5, Output, wchar_t, log)

namespace {
template <class Char> std::basic_ostream<Char> *tied_to() {
  const SharedOutput *stream = std::is_same_v<Char, char> ? &cout : &wcout;
  return reinterpret_cast<std::basic_ostream<Char> *>(const_cast<SharedOutput *>(stream));
}
}  // namespace

// Calls with the same arguments give the same stream, so LLVM may drop all but the first.
[[gnu::const, gnu::noinline]] static void *own_or_same(void *object, const void *tag) {
  return tag == &shared_tag ? static_cast<const SharedBase *>(object)->own() : object;
}

extern "C" [[gnu::always_inline]] void *__gpuc_cxx_own_ios(void *object) {
  if (!__gpuc_uses_standard_streams()) return object;
  // This may be any stream, so the tag is read as plain bytes.
  const void *tag;
  __builtin_memcpy(&tag, &static_cast<const SharedBase *>(object)->tag, sizeof tag);
  return own_or_same(object, tag);
}

// Streams of any character have their base in the same place.
extern "C" [[gnu::always_inline]] char *__gpuc_cxx_own_istream(std::istream *object) {
  std::ios_base *base = object;
  const ptrdiff_t offset = reinterpret_cast<char *>(base) - reinterpret_cast<char *>(object);
  return static_cast<char *>(__gpuc_cxx_own_ios(base)) - offset;
}

}  // namespace gpuc

_LIBCPP_BEGIN_NAMESPACE_STD

// The streams need no constructor.
ios_base::Init::Init() = default;
ios_base::Init::~Init() {}

// Each thread's `main` may call it, and nothing is buffered whatever it says.
bool ios_base::sync_with_stdio(bool is_synchronised) {
  constinit static int setting = true;
  return __atomic_exchange_n(&setting, is_synchronised, __ATOMIC_RELAXED);
}

// `std::print` asks only to find a terminal of Windows.
FILE *__get_ostream_file(ostream &) { return nullptr; }

_LIBCPP_END_NAMESPACE_STD
