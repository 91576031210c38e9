// The backend of programs built for the host alone. With no device, the core asks little of it.

#include "core/backend.h"

namespace acc2cuda::runtime::backend {

int deviceCount() { return 0; }
const char *whyNoDevice() { return nullptr; }
std::string whyDevicesAreUnusable() { return ""; }
std::optional<int> deviceOfThread() { return std::nullopt; }
bool isStarted(int /*device*/) { return false; }
Properties properties(int /*device*/) { return {}; }
std::unique_ptr<Backend> open(int /*device*/) { return nullptr; }
bool insideKernel() { return false; }
void registerTools() {}
size_t freeMemory(int /*device*/) { return 0; }
MemoryKind kindOf(Address /*memory*/) { return MemoryKind::Pageable; }
Address allocateShared(int /*device*/, MemoryKind /*kind*/, size_t /*bytes*/) { return 0; }
void releaseShared(int /*device*/, MemoryKind /*kind*/, Address /*memory*/) {}

} // namespace acc2cuda::runtime::backend
