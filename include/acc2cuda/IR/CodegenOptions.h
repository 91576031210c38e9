// What the user's flags ask of lowering, the passes and the printer.

#ifndef ACC2CUDA_IR_CODEGENOPTIONS_H
#define ACC2CUDA_IR_CODEGENOPTIONS_H

#include "acc2cuda/Source/LineMarkers.h"

#include <string>
#include <vector>

namespace acc2cuda {

/// TranslateOptions says more of each.
struct CodegenOptions {
  bool ForDevice = true;
  bool UsesHostThreads = false;
  bool PointersAreSafe = false;
  bool HeapIsManaged = false;
  bool Optimise = true;
  bool Checks = false;
  bool Compares = false;
  LineMarkers Lines = LineMarkers::Exact;
  std::vector<std::string> DisabledPasses;
};

} // namespace acc2cuda

#endif // ACC2CUDA_IR_CODEGENOPTIONS_H
