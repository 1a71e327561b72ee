#ifndef _GPUC_SEARCH_H
#define _GPUC_SEARCH_H

#include <gpuc/defs.h>

#define __need_size_t
#define __need_NULL
#include <stddef.h>

__GPUC_BEGIN

typedef enum { FIND, ENTER } ACTION;
typedef enum { preorder, postorder, endorder, leaf } VISIT;

typedef struct entry {
    char *key;
    void *data;
} ENTRY;

struct hsearch_data {
    ENTRY *__entries;
    size_t __size;
};

struct qelem {
    struct qelem *q_forw, *q_back;
    char q_data[1];
};

int hcreate(size_t);
void hdestroy(void);
int hcreate_r(size_t, struct hsearch_data *);
void hdestroy_r(struct hsearch_data *);
ENTRY *__gpuc_hsearch(const ENTRY *, ACTION, struct hsearch_data *);

static __inline ENTRY *hsearch(ENTRY __wanted, ACTION __action) {
    return __gpuc_hsearch(&__wanted, __action, NULL);
}

static __inline int hsearch_r(ENTRY __wanted, ACTION __action, ENTRY **__found, struct hsearch_data *__table) {
    *__found = __gpuc_hsearch(&__wanted, __action, __table);
    return *__found != NULL;
}

void *tsearch(const void *, void **, int (*)(const void *, const void *));
void *tfind(const void *, void *const *, int (*)(const void *, const void *));
void *tdelete(const void *__restrict, void **__restrict, int (*)(const void *, const void *));
void twalk(const void *, void (*)(const void *, VISIT, int));
void twalk_r(const void *, void (*)(const void *, VISIT, void *), void *);
void tdestroy(void *, void (*)(void *));

void *lfind(const void *, const void *, size_t *, size_t, int (*)(const void *, const void *));
void *lsearch(const void *, void *, size_t *, size_t, int (*)(const void *, const void *));

void insque(void *, void *);
void remque(void *);

__GPUC_END

#endif
