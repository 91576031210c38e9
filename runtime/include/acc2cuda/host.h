/* The calls that generated host code makes. This is C89 with long long, and C++11.
 *
 * Each directive becomes one region: it begins, names its clauses, launches any kernels, and ends
 * when its block is left by any path. These headers include no others, because they stand before
 * the user's own feature macros and includes. */

#ifndef ACC2CUDA_HOST_H
#define ACC2CUDA_HOST_H

#include "host/checks.h"
#include "host/data.h"
#include "host/debugging.h"
#include "host/futures.h"
#include "host/launch.h"
#include "host/module.h"
#include "host/region.h"
#include "host/scalars.h"
#include "host/target.h"

#endif /* ACC2CUDA_HOST_H */
