// `std::locale`, as a list of the facets in which it differs from the classic one.
//
// In a program that makes no such locale, each of these functions folds to nothing, and calls of a facet's
// virtual functions become direct.

#include <atomic>
#include <cstdlib>
#include <cstring>
#include <locale>
#include <span>
#include <string>
#include <utility>

#include "facet_id.h"
#include "features.h"

namespace gpuc {
namespace {

using std::locale;

struct Change {
  const FacetId *id;
  const locale::facet *facet;
};

// It is followed in memory by its changes, and never alters once it is shared.
struct Locale {
  mutable std::atomic<long> owners;
  const char *name;
  size_t count;

  std::span<const Change> changes() const { return {reinterpret_cast<const Change *>(this + 1), count}; }
};

constexpr const char *UNNAMED = "*";
constinit const Locale CLASSIC{0, "C", 0};
constinit std::atomic<const Locale *> global_locale = &CLASSIC;

const Locale *inside(const locale &it) {
  return __gpuc_uses_locales() ? reinterpret_cast<const Locale *>(it.__locale_) : &CLASSIC;
}

locale::__imp *as_field(const Locale *it) { return reinterpret_cast<locale::__imp *>(const_cast<Locale *>(it)); }

locale::__imp *share(const Locale *it) {
  if (it != &CLASSIC) it->owners.fetch_add(1, std::memory_order_relaxed);
  return as_field(it);
}

[[gnu::noinline]] void release_changed(const Locale *it) {
  if (it->owners.fetch_sub(1, std::memory_order_acq_rel) != 1) return;
  for (const Change &change : it->changes()) const_cast<locale::facet *>(change.facet)->__release_shared();
  ::operator delete(const_cast<Locale *>(it));
}

void release(const Locale *it) {
  if (it != &CLASSIC) release_changed(it);
}

[[gnu::noinline]] const void *find_changed(const Locale *it, const FacetId *id) {
  for (const Change &change : it->changes())
    if (change.id == id) return change.facet;
  return id->classic;
}

const locale::facet *find(const Locale *it, const locale::id &standard_id) {
  const auto *id = reinterpret_cast<const FacetId *>(&standard_id);
  return static_cast<const locale::facet *>(it == &CLASSIC ? id->classic : find_changed(it, id));
}

// A new locale with one owner: the changes of `base` that `is_replaced` does not hold for, and those of
// `added` that it does.
locale::__imp *make(const char *name, const Locale *base, std::span<const Change> added, auto is_replaced) {
  __gpuc_mark_locales();
  void *room = ::operator new(sizeof(Locale) + (base->count + added.size()) * sizeof(Change));
  Locale *made = new (room) Locale{1, name, 0};
  const auto add = [made](const Change &change) {
    // The classic facets are constants, so nothing can count their owners.
    if (change.facet == change.id->classic) return;
    const_cast<locale::facet *>(change.facet)->__add_shared();
    new (reinterpret_cast<Change *>(made + 1) + made->count++) Change(change);
  };
  for (const Change &change : base->changes())
    if (!is_replaced(change.id)) add(change);
  for (const Change &change : added)
    if (is_replaced(change.id)) add(change);
  return as_field(made);
}

// The C library has one locale beside the classic one, which differs in its wide characters.
locale::__imp *named(const char *name) {
  if (!name) std::__throw_runtime_error("std::locale was given a null name");
  const locale_t found = ::newlocale(LC_ALL_MASK, name, nullptr);
  if (!found) __gpuc_fatal("std::locale has only \"C\" and \"C.UTF-8\", and not \"%s\"", name);
  if (found == ::newlocale(LC_ALL_MASK, "C", nullptr)) return as_field(&CLASSIC);
  const Change wide{reinterpret_cast<const FacetId *>(&std::ctype<wchar_t>::id), new std::ctype_byname<wchar_t>(name)};
  return make("C.UTF-8", &CLASSIC, {&wide, 1}, [](auto) { return true; });
}

// Another thread may be about to share a locale that has been the global one, so each lives until the
// program ends.
struct FormerGlobal {
  locale kept;
  FormerGlobal *next;
};
constinit std::atomic<FormerGlobal *> former_globals = nullptr;

void release_former_globals() {
  global_locale.store(&CLASSIC, std::memory_order_relaxed);
  for (FormerGlobal *it = former_globals.exchange(nullptr); it;) delete std::exchange(it, it->next);
}

[[gnu::noinline]] void keep_until_exit(const locale &it) {
  auto *former = new FormerGlobal{it, nullptr};
  former->next = former_globals.exchange(former);
  if (!former->next) std::atexit(release_former_globals);
}

}  // namespace
}  // namespace gpuc

_LIBCPP_BEGIN_NAMESPACE_STD

long locale::id::__get() { return reinterpret_cast<long>(this); }

const locale &locale::classic() {
  [[clang::no_destroy]] constinit static const union Constant {
    const gpuc::Locale *field;
    locale value;
    constexpr ~Constant() {}
  } constant{&gpuc::CLASSIC};
  return constant.value;
}

locale::locale() noexcept
    : __locale_(gpuc::share(__gpuc_uses_locales() ? gpuc::global_locale.load(memory_order_acquire) : &gpuc::CLASSIC)) {}

locale::locale(const locale &other) noexcept : __locale_(gpuc::share(gpuc::inside(other))) {}

locale::locale(const char *name) : __locale_(gpuc::named(name)) {}

locale::locale(const string &name) : locale(name.c_str()) {}

locale::locale(const locale &other, const char *name, category which) : locale(other, locale(name), which) {}

locale::locale(const locale &other, const string &name, category which) : locale(other, locale(name), which) {}

locale::locale(const locale &other, const locale &donor, category which) {
  const gpuc::Locale *base = gpuc::inside(other), *given = gpuc::inside(donor);
  const auto is_named = [](const gpuc::Locale *it) { return std::strcmp(it->name, gpuc::UNNAMED) != 0; };
  if (is_named(base) && is_named(given))
    __locale_ = gpuc::share(which & locale::ctype ? given : base);
  else
    __locale_ = gpuc::make(gpuc::UNNAMED, base, given->changes(), [which](auto id) { return id->category & which; });
}

void locale::__install_ctor(const locale &other, facet *added, long id) {
  const gpuc::Change change{reinterpret_cast<const gpuc::FacetId *>(id), added};
  const auto is_replaced = [&change](auto id) { return id == change.id; };
  const gpuc::Locale *base = gpuc::inside(other);
  __locale_ = added ? gpuc::make(gpuc::UNNAMED, base, {&change, 1}, is_replaced) : gpuc::share(base);
}

locale::~locale() { gpuc::release(gpuc::inside(*this)); }

// NOLINTNEXTLINE(bugprone-unhandled-self-assignment): it shares before it releases.
const locale &locale::operator=(const locale &other) noexcept {
  const gpuc::Locale *before = gpuc::inside(*this);
  __locale_ = gpuc::share(gpuc::inside(other));
  gpuc::release(before);
  return *this;
}

string locale::name() const { return gpuc::inside(*this)->name; }

bool locale::operator==(const locale &other) const {
  const gpuc::Locale *left = gpuc::inside(*this), *right = gpuc::inside(other);
  return left == right || (std::strcmp(left->name, gpuc::UNNAMED) != 0 && std::strcmp(left->name, right->name) == 0);
}

locale locale::global(const locale &chosen) {
  const gpuc::Locale *it = gpuc::inside(chosen);
  if (it != &gpuc::CLASSIC) gpuc::keep_until_exit(chosen);
  if (std::strcmp(it->name, gpuc::UNNAMED) != 0) ::setlocale(LC_ALL, it->name);
  return locale(__private_constructor_tag(), gpuc::share(gpuc::global_locale.exchange(it)));
}

[[gnu::always_inline]] bool locale::has_facet(id &wanted) const { return gpuc::find(gpuc::inside(*this), wanted); }

[[gnu::always_inline]] const locale::facet *locale::use_facet(id &wanted) const {
  const facet *found = gpuc::find(gpuc::inside(*this), wanted);
  if (!found) std::__throw_bad_cast();
  return found;
}

_LIBCPP_END_NAMESPACE_STD
