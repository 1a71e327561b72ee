/* The name that <string.h> had in System V. */
#include <string.h>
