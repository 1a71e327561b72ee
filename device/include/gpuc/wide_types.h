#ifndef _GPUC_WIDE_TYPES_H
#define _GPUC_WIDE_TYPES_H

typedef unsigned int wint_t;
#define WEOF 0xffffffffu

typedef struct {
    unsigned int __state[2];
} mbstate_t;

#endif
