/* PGI's header of the mathematical functions that kernels may call, which here are the usual ones.
 */

#include <math.h>
