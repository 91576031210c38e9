// Switches the built-in tools on.

#include "tools/tools.h"

#include "core/settings.h"

namespace acc2cuda::runtime {

void registerBuiltInTools() { registerNotifier(environmentNumber("ACC_NOTIFY", 0).value_or(0)); }

} // namespace acc2cuda::runtime
