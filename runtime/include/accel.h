/* The name under which programs written for PGI's compilers include the runtime library. */

#include "openacc.h"
