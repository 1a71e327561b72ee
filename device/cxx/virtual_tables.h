// For the objects whose fields are spelt out, since their classes have no constant constructor.
#ifndef _GPUC_CXX_VIRTUAL_TABLES_H
#define _GPUC_CXX_VIRTUAL_TABLES_H

namespace gpuc {
// A word of a virtual table. LLVM follows a pointer to one only if that is in the address space that clang gives it.
#ifdef __AMDGPU__
using Slot = __attribute__((address_space(1))) long;
#else
using Slot = long;
#endif
}  // namespace gpuc

// Names the virtual tables of a class in `std`. The length only has to cover the words that are named.
#define VIRTUAL_TABLES(name, symbol) extern ::gpuc::Slot name[16] __asm__("_ZTVNSt3__1" symbol "E");

#endif
