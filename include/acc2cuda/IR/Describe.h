// Puts parts of a tree into words, for remarks and comments.

#ifndef ACC2CUDA_IR_DESCRIBE_H
#define ACC2CUDA_IR_DESCRIBE_H

#include "acc2cuda/IR/Tree.h"

namespace acc2cuda {

/// "copyin(a[0:n])".
std::string describe(const DataItem &Item);

/// "[0:n]".
std::string describe(const Dimension &Section);

/// With a shape, the sizes are those that it has when the loops are long.
std::string describeAxes(Axes Set, const LaunchShape *Shape = nullptr);

/// One line for each loop that is spread, such as "x: gang, vector (blockIdx.x, threadIdx.x)".
std::vector<std::string> describeSchedule(const Node &Kernel);

} // namespace acc2cuda

#endif // ACC2CUDA_IR_DESCRIBE_H
