/* Whatever this includes is a system header. */
#pragma GCC system_header

#include "library/mixing.h"
