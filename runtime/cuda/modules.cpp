// Registers device code with CUDA's runtime, by the calls that nvcc's own stubs make.

#include "cuda/modules.h"

#include "acc2cuda/host/module.h"
#include "core/routines.h"
#include "cuda/capture.h"

#include <mutex>
#include <span>
#include <vector>

// NOLINTBEGIN(bugprone-reserved-identifier): CUDA chose these names.
extern "C" {
void **__cudaRegisterFatBinary(void *binary);
void __cudaRegisterFatBinaryEnd(void **handle);
void __cudaRegisterFunction(void **handle, const void *host, const char *symbol, const char *name,
                            int threadLimit, uint3 *, uint3 *, dim3 *, dim3 *, int *);
void __cudaRegisterVar(void **handle, const void *host, const char *symbol, const char *name,
                       int isExtern, size_t bytes, int isConstant, int isGlobal);
}
// NOLINTEND(bugprone-reserved-identifier)

namespace acc2cuda::runtime::cuda {
namespace {

struct Modules {
  std::mutex mutex;
  std::vector<const acc2cuda_module *> all;
};

Modules &modules() {
  static Modules &instance = *new Modules;
  return instance;
}

/// CUDA knows a symbol by any address of the host's that no other has.
const void *handleOf(const acc2cuda_symbol &symbol) { return symbol.host ? symbol.host : &symbol; }

Address valueOf(const acc2cuda_relocation &relocation) {
  return (relocation.target ? routineOfHost(addressOf(relocation.target)) : relocation.stand_in) +
         relocation.addend;
}

} // namespace

void DeviceModules::relocateNewModules() {
  const char *const doing = "loading device code";
  const std::scoped_lock lock(modules().mutex);
  const BesideCapture beside;
  for (; relocated < modules().all.size(); ++relocated) {
    const acc2cuda_module &module = *modules().all[relocated];
    for (const acc2cuda_relocation &each : std::span(module.relocations, module.relocation_count)) {
      const Address value = valueOf(each);
      check(device,
            cudaMemcpyToSymbolAsync(handleOf(module.symbols[each.symbol]), &value, sizeof value,
                                    each.offset, cudaMemcpyHostToDevice, nullptr),
            doing);
    }
    check(device, cudaStreamSynchronize(nullptr), doing);
  }
}

} // namespace acc2cuda::runtime::cuda

using namespace acc2cuda::runtime::cuda;

void acc2cuda_add_module(const acc2cuda_module *module, void (*on_loaded)(void **)) {
  if (module->link) {
    module->link(on_loaded, module->binary, static_cast<void *>(const_cast<char **>(&module->id)),
                 [](void *) {});
    return;
  }
  void **const handle = __cudaRegisterFatBinary(module->binary);
  on_loaded(handle);
  __cudaRegisterFatBinaryEnd(handle);
}

void acc2cuda_add_symbols(const acc2cuda_module *module, void **handle) {
  for (const acc2cuda_symbol &each : std::span(module->symbols, module->symbol_count)) {
    if (each.bytes == 0)
      __cudaRegisterFunction(handle, handleOf(each), each.name, each.name, -1, nullptr, nullptr,
                             nullptr, nullptr, nullptr);
    else
      __cudaRegisterVar(handle, handleOf(each), each.name, each.name, 0, each.bytes, 0, 0);
  }
  if (module->stack_bytes != 0)
    acc2cuda_need_stack(module->stack_bytes);
  if (module->uses_heap != 0)
    acc2cuda_need_heap(0);
  if (module->relocation_count == 0)
    return;
  const std::scoped_lock lock(modules().mutex);
  modules().all.push_back(module);
  DeviceModules::relocatable = modules().all.size();
}
