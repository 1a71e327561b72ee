/* Calls of the functions that the host has registered.
 *
 * The handler runs once for all the lanes of a warp that call together with the same id, and sees each lane's own
 * buffer, which may be anywhere in the device's memory and may be null if its size is 0.
 */
#ifndef _GPUC_GPUC_HOST_CALL_H
#define _GPUC_GPUC_HOST_CALL_H

#include <gpuc/defs.h>

#define __need_size_t
#include <stddef.h>

#define GPUC_CALL_MAX_BYTES 131072

#define GPUC_CALL_NO_HANDLER (-38)
#define GPUC_CALL_HANDLER_FAILED (-5)
#define GPUC_CALL_TOO_LARGE (-7)

__GPUC_BEGIN

/* Waits for the handler, and takes back the buffer as it has left it. Returns the handler's result for this lane, or
 * one of the errors above, and then the buffer is unchanged. Up to 64 bytes cost a single round trip.
 *
 * It is no fence: for the handler to see what this thread has written elsewhere, fence at system scope first.
 */
int gpuc_host_call(unsigned __id, void *__buffer, size_t __size);

/* Sends a copy of the buffer and goes on. Returns 0 or GPUC_CALL_TOO_LARGE; the host reports the other errors. */
int gpuc_host_post(unsigned __id, const void *__buffer, size_t __size);

__GPUC_END

#endif
