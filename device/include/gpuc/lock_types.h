/* What <pthread.h> and <threads.h> share. */
#ifndef _GPUC_LOCK_TYPES_H
#define _GPUC_LOCK_TYPES_H

/* As large as glibc's, and with its kind in the same place. */
typedef struct {
    unsigned long __holder;
    unsigned long __depth;
    int __kind;
    int __unused[5];
} __gpuc_mutex_t;

typedef struct {
    long __unused[6];
} __gpuc_condition_t;

#endif
