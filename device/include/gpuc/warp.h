#ifndef _GPUC_GPUC_WARP_H
#define _GPUC_GPUC_WARP_H

#include <gpuc/defs.h>

#define __need_size_t
#include <stddef.h>

__GPUC_BEGIN

/* Copies that the lanes of a warp do together, with accesses that coalesce.
 *
 * Every lane in `lanes`, a mask such as __gpu_lane_mask(), must call with the same arguments, which
 * may not point to a thread's stack. On return each of those lanes sees the whole result.
 */
void *gpuc_warp_memcpy(__UINT64_TYPE__ __lanes, void *__restrict, const void *__restrict, size_t);
void *gpuc_warp_memset(__UINT64_TYPE__ __lanes, void *, int, size_t);

__GPUC_END

#endif
