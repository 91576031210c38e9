// cuRAND's generators, for a file whose device code calls them, under whichever header's name.

#include "../../openacc_curand.h"
