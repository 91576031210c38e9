/* Routines follow global pointers. */
#include "global_pointers.h"
