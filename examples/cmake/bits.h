#ifndef BITS_H
#define BITS_H

#ifdef __cplusplus
extern "C" {
#endif

/* The smallest power of two that is at least `value`, which must be at most 2^31. */
unsigned round_up_to_power(unsigned value);

#ifdef __cplusplus
}
#endif

#endif
