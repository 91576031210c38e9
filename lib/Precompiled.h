// The libraries' headers that most files of the layers use, gathered so that they can be
// precompiled.

#ifndef ACC2CUDA_LIB_PRECOMPILED_H
#define ACC2CUDA_LIB_PRECOMPILED_H

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

#include <algorithm>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <ranges>
#include <set>
#include <string>
#include <variant>
#include <vector>

#endif // ACC2CUDA_LIB_PRECOMPILED_H
