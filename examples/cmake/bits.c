#include "bits.h"

unsigned round_up_to_power(unsigned value) { return value <= 1 ? 1 : 1u << (32 - __builtin_clz(value - 1)); }
