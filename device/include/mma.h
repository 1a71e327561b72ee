#error "gpuc has no <mma.h>, and its simulator lacks the tensor cores' instructions; put this code under #ifndef __GPUC__"
