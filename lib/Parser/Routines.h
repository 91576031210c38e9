// Finds the function that each routine directive and bind clause means.

#ifndef ACC2CUDA_LIB_PARSER_ROUTINES_H
#define ACC2CUDA_LIB_PARSER_ROUTINES_H

#include "acc2cuda/Parser/Unit.h"

namespace acc2cuda {

/// Fills U.Routines, and reports a routine directive that applies to nothing.
void matchRoutines(Unit &U);

} // namespace acc2cuda

#endif // ACC2CUDA_LIB_PARSER_ROUTINES_H
