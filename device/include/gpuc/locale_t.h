#ifndef _GPUC_LOCALE_T_H
#define _GPUC_LOCALE_T_H

typedef struct __gpuc_locale *locale_t;

#endif
