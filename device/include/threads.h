#ifndef _GPUC_THREADS_H
#define _GPUC_THREADS_H

#include <gpuc/defs.h>
#include <gpuc/lock_types.h>
#include <time.h>

__GPUC_BEGIN

#if !defined(__cplusplus) && (!defined(__STDC_VERSION__) || __STDC_VERSION__ < 202311L)
#define thread_local _Thread_local
#endif

#define ONCE_FLAG_INIT {0}
#define TSS_DTOR_ITERATIONS 4

typedef unsigned long thrd_t;
typedef int (*thrd_start_t)(void *);
typedef unsigned int tss_t;
typedef void (*tss_dtor_t)(void *);
typedef __gpuc_mutex_t mtx_t;
typedef __gpuc_condition_t cnd_t;

typedef struct {
    unsigned long __state;
} once_flag;

enum { thrd_success, thrd_busy, thrd_error, thrd_nomem, thrd_timedout };
enum { mtx_plain, mtx_recursive, mtx_timed };

thrd_t thrd_current(void);
int thrd_equal(thrd_t, thrd_t);
int thrd_join(thrd_t, int *);
int thrd_detach(thrd_t);
int thrd_sleep(const struct timespec *, struct timespec *);
void thrd_yield(void);

int mtx_init(mtx_t *, int);
void mtx_destroy(mtx_t *);
int mtx_lock(mtx_t *);
int mtx_trylock(mtx_t *);
int mtx_timedlock(mtx_t *__restrict, const struct timespec *__restrict);
int mtx_unlock(mtx_t *);

void call_once(once_flag *, void (*)(void));

int tss_create(tss_t *, tss_dtor_t);
void tss_delete(tss_t);
void *tss_get(tss_t);
int tss_set(tss_t, void *);

int cnd_init(cnd_t *);
void cnd_destroy(cnd_t *);
int cnd_signal(cnd_t *);
int cnd_broadcast(cnd_t *);

/* A program that reaches one of these gets a link error, which says why. */
int thrd_create(thrd_t *, thrd_start_t, void *);
__GPUC_NORETURN void thrd_exit(int);
int cnd_wait(cnd_t *, mtx_t *);
int cnd_timedwait(cnd_t *__restrict, mtx_t *__restrict, const struct timespec *__restrict);

__GPUC_END

#endif
