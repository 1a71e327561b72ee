#error "gpuc does not support setjmp and longjmp: a GPU cannot unwind its stack; return an error instead"
