// Switches the program's tools and the built-in ones on, and holds what the latter have in common.

#include "tools/tools.h"

#include "core/region.h"
#include "core/settings.h"

#include <dlfcn.h>
#include <sstream>

// Null unless a tool is linked in or preloaded.
#pragma weak acc_register_library

namespace acc2cuda::runtime {
namespace {

void loadLibrary(const std::string &path) {
  void *library = dlopen(path.c_str(), RTLD_NOW);
  void *entry = library ? dlsym(library, "acc_register_library") : nullptr;
  if (!entry)
    fail(acc_error_system,
         format("cannot use '%s', which ACC_PROFLIB names: %s", path.c_str(), dlerror()));
  reinterpret_cast<decltype(&acc_register_library)>(entry)(
      acc_callback_register, acc_callback_unregister, acc_prof_lookup);
}

void registerBuiltInTools() {
  registerNotifier(environmentNumber("ACC_NOTIFY", 0).value_or(0));
  if (environmentNumber("ACC_TIME", 0).value_or(0) != 0)
    registerTimer();
  if (const std::string path = environmentText("ACC2CUDA_TRACE"); !path.empty())
    registerTimeline(path);
  backend::registerTools();
}

} // namespace

void loadTools() {
  // GCC's OpenMP library exports a stub of this name, which ends the program.
  if (Dl_info home = {}; acc_register_library &&
                         !(dladdr(reinterpret_cast<void *>(acc_register_library), &home) &&
                           std::string_view(home.dli_fname).find("/libgomp") != std::string::npos))
    acc_register_library(acc_callback_register, acc_callback_unregister, acc_prof_lookup);
  std::istringstream paths(environmentText("ACC_PROFLIB"));
  for (std::string path; std::getline(paths, path, ';');)
    if (!path.empty())
      loadLibrary(path);
  registerBuiltInTools();
}

void registerAroundRegions(acc_callback start, acc_callback end) {
  for (const acc_event_t event : {acc_ev_compute_construct_start, acc_ev_update_start,
                                  acc_ev_enter_data_start, acc_ev_exit_data_start}) {
    acc_callback_register(event, start, acc_reg);
    acc_callback_register(endOf(event), end, acc_reg);
  }
}

std::string currentRegionName() {
  const Region &region = *thisThread.innermost;
  const Site &site = region.site;
  std::string name = site.directive;
  if (site.file)
    name += format(" %s:%d", site.file, site.line);
  const acc_event_t type = currentEvent().type;
  if (region.construct == acc_construct_enter_data || region.construct == acc_construct_exit_data)
    return name;
  if (type == acc_ev_enter_data_start || type == acc_ev_enter_data_end)
    return name + " (entry)";
  if (type == acc_ev_exit_data_start || type == acc_ev_exit_data_end)
    return name + " (exit)";
  return name;
}

std::string describeExtent(const unsigned (&extent)[3]) {
  if (extent[2] != 1)
    return format("%ux%ux%u", extent[0], extent[1], extent[2]);
  return extent[1] != 1 ? format("%ux%u", extent[0], extent[1]) : format("%u", extent[0]);
}

} // namespace acc2cuda::runtime
