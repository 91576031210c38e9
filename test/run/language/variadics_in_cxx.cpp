// Routines take `...` in every form of argument.
#include "variadics.h"
