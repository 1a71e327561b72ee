/* At the end of a coroutine for AMD, clang's front end hands llvm::PromoteMemToReg a cast in place of a variable, and
 * crashes. It has no other use for that function, so this one does nothing. mend/coroutines.rs promotes the variable. */
void _ZN4llvm15PromoteMemToRegENS_8ArrayRefIPNS_10AllocaInstEEERNS_13DominatorTreeEPNS_15AssumptionCacheE(void) {}
