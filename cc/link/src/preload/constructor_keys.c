/* For an inline variable or a template's static member with a dynamic initialiser, clang's front end lists the
 * constructor with the variable's address. For AMD it leaves that in the global address space, in a field that has a
 * generic pointer, and LLVM cannot read the result. This llvm::ConstantStruct::get adds the cast. */
#define GET _ZN4llvm14ConstantStruct3getEPNS_10StructTypeENS_8ArrayRefIPNS_8ConstantEEE
#define QUOTED(name) #name
#define NAME_OF(name) QUOTED(name)
#define RTLD_NEXT ((void *)-1)

enum { FIELDS = 3, KEY = 2, POINTER_KIND = 12 };

void *dlsym(void *library, const char *name);
void *LLVMTypeOf(void *value);
int LLVMGetTypeKind(void *type);
void *LLVMStructGetTypeAtIndex(void *type, unsigned index);
void *LLVMConstPointerCast(void *value, void *type);

void *GET(void *type, void *const *fields, unsigned long count) {
    static void *(*real)(void *, void *const *, unsigned long);
    if (!real)
        real = (__typeof__(real))dlsym(RTLD_NEXT, NAME_OF(GET));
    if (count != FIELDS || LLVMGetTypeKind(LLVMTypeOf(fields[KEY])) != POINTER_KIND)
        return real(type, fields, count);
    void *cast[FIELDS] = {fields[0], fields[1], LLVMConstPointerCast(fields[KEY], LLVMStructGetTypeAtIndex(type, KEY))};
    return real(type, cast, count);
}
