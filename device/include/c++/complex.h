// libc++ makes this <complex> alone. Code for both languages wants C's functions too.
#ifndef _GPUC_CXX_COMPLEX_H
#define _GPUC_CXX_COMPLEX_H

#include "../complex.h"
#include_next <complex.h>

#endif
