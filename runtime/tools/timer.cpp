// ACC_TIME: where the device's time went, by region, and what to do about it.

#include "core/region.h"
#include "tools/activities.h"
#include "tools/tools.h"

#include <cstdio>
#include <string_view>

namespace acc2cuda::runtime {
namespace {

/// One kernel, or one variable in one direction, of a region.
struct Row {
  Activity last;
  size_t count = 0;
  size_t bytes = 0;
  double seconds = 0;
  double least = 0;
  double most = 0;
};

struct Waste {
  size_t count = 0;
  size_t bytes = 0;
};

struct RegionProfile {
  Site site;
  size_t reached = 0;
  uint64_t lastSerial = 0;
  double seconds = 0;
  std::map<std::pair<Activity::Kind, std::string_view>, Row> rows;
  /// How many of its launches each fused kernel stood in for.
  std::map<std::string_view, size_t> fusedInto;
  /// By variable: uploads of what the device had last been given, or had last given back.
  std::map<std::string_view, Waste> unchanged;
};

struct Profile {
  std::recursive_mutex mutex;
  /// By file, line and directive.
  std::map<std::tuple<std::string_view, int, std::string_view>, RegionProfile> regions;
  /// A hash of the bytes that last travelled to or from a host address.
  std::map<Address, size_t> contents;
};

Profile &profile() {
  static Profile &instance = *new Profile;
  return instance;
}

RegionProfile &profileOf(const Site &site) {
  RegionProfile &region =
      profile().regions[{site.file ? site.file : "", site.line, site.directive}];
  region.site = site;
  return region;
}

void noteReached() {
  const Region &current = *thisThread.innermost;
  RegionProfile &region = profileOf(current.site);
  if (std::exchange(region.lastSerial, current.serial) != current.serial)
    ++region.reached;
}

void onRegion(acc_callback_info * /*origin*/, acc_event_info * /*info*/, acc_api_info * /*api*/) {
  const std::scoped_lock lock(profile().mutex);
  noteReached();
}

/// A construct's exit is no new visit, though others may have begun since its entry.
void onExitData(acc_callback_info *origin, acc_event_info *info, acc_api_info *api) {
  if (info->other_event.parent_construct == acc_construct_exit_data)
    onRegion(origin, info, api);
}

/// Called before an upload and after a download, when the host has the bytes that travel.
void onTransfer(acc_callback_info * /*origin*/, acc_event_info * /*info*/, acc_api_info * /*api*/) {
  const Event &event = currentEvent();
  const Region &current = *thisThread.innermost;
  const bool up = event.type == acc_ev_enqueue_upload_start;
  const bool byClause = current.computes() || current.construct == acc_construct_data;
  const bool arrived =
      up || (current.synchronous() && backend::kindOf(event.data.host) == MemoryKind::Pageable);
  const std::string_view bytes(static_cast<const char *>(pointerTo(event.data.host)),
                               byClause && arrived ? event.data.bytes : 0);
  const size_t hash = std::hash<std::string_view>()(bytes);

  const std::scoped_lock lock(profile().mutex);
  if (current.construct == acc_construct_runtime_api || current.construct == acc_construct_declare)
    noteReached();
  if (bytes.empty())
    return;
  if (std::exchange(profile().contents[event.data.host], hash) == hash && up) {
    Waste &waste = profileOf(current.site).unchanged[event.data.name];
    ++waste.count;
    waste.bytes += bytes.size();
  }
}

void add(const Activity &activity) {
  const std::scoped_lock lock(profile().mutex);
  RegionProfile &region = profileOf(activity.site);
  Row &row = region.rows[{activity.kind, activity.name}];
  const double seconds = activity.end - activity.start;
  region.seconds += seconds;
  row.last = activity;
  row.least = row.count++ == 0 ? seconds : std::min(row.least, seconds);
  row.most = std::max(row.most, seconds);
  row.seconds += seconds;
  row.bytes += activity.bytes;
  for (const Site &each : activity.fusedWith)
    ++profileOf(each).fusedInto[activity.name];
}

std::string withCommas(size_t number) {
  return number < 1000 ? std::to_string(number)
                       : withCommas(number / 1000) + format(",%03zu", number % 1000);
}

std::string times(size_t count) { return count == 1 ? "once" : withCommas(count) + " times"; }

std::string describeBytes(double bytes) {
  if (bytes < 1e3)
    return format("%.0f B", bytes);
  if (bytes < 1e6)
    return format("%.1f kB", bytes / 1e3);
  return bytes < 1e9 ? format("%.1f MB", bytes / 1e6) : format("%.1f GB", bytes / 1e9);
}

std::string describeRow(const Row &row) {
  const Activity &activity = row.last;
  std::string text = format("%12.3f %10s %10.1f %10.1f    ", row.seconds * 1e3,
                            withCommas(row.count).c_str(), row.least * 1e6, row.most * 1e6);
  if (activity.kind != Activity::Kernel) {
    const auto bytes = static_cast<double>(row.bytes);
    text += format("%s %s: %s", activity.kind == Activity::Upload ? "upload" : "download",
                   activity.name, describeBytes(bytes).c_str());
    return row.seconds > 0 ? text + ", " + describeBytes(bytes / row.seconds) + "/s" : text;
  }
  text += format("kernel %s: grid %s, block %s", activity.name,
                 describeExtent(activity.shape.grid).c_str(),
                 describeExtent(activity.shape.block).c_str());
  if (activity.resources.registers != 0)
    text += format(", %d registers, %.0f%% occupancy", activity.resources.registers,
                   activity.resources.occupancy * 100);
  return text;
}

bool hasOneThread(const acc2cuda_shape &shape) {
  const auto isOne = [](unsigned extent) { return extent == 1; };
  return std::ranges::all_of(shape.grid, isOne) && std::ranges::all_of(shape.block, isOne);
}

std::string advise(const RegionProfile &region, double totalSeconds) {
  constexpr size_t leastRepeats = 3;
  constexpr double leastShare = 0.1;
  constexpr double leastSeconds = 1e-3;
  const Site &site = region.site;
  std::string text;
  for (const auto &[name, waste] : region.unchanged)
    if (waste.count >= leastRepeats)
      text += format("  %s:%d: '%s' was copied to the device %s unchanged (%s).\n"
                     "    Name it in a data region around the loop that reaches line %d.\n",
                     site.file, site.line, std::string(name).c_str(), times(waste.count).c_str(),
                     describeBytes(static_cast<double>(waste.bytes)).c_str(), site.line);
  for (const auto &[key, row] : region.rows)
    if (key.first == Activity::Kernel && hasOneThread(row.last.shape) &&
        row.seconds >= std::max(leastSeconds, leastShare * totalSeconds))
      text += format("  %s:%d: %s ran on one thread, for %.0f%% of the device's time.\n"
                     "    -Minfo=accel says why its loops are sequential.\n",
                     site.file, site.line, row.last.name, 100 * row.seconds / totalSeconds);
  return text;
}

void report() {
  const std::scoped_lock lock(profile().mutex);
  std::vector<const RegionProfile *> regions;
  double total = 0;
  for (const auto &[key, region] : profile().regions) {
    regions.push_back(&region);
    total += region.seconds;
  }
  std::ranges::stable_sort(regions, std::greater(), &RegionProfile::seconds);

  std::string text =
      format("acc2cuda profile: %.3f ms in kernels and transfers\n%12s %10s %10s %10s\n",
             total * 1e3, "total ms", "times", "min us", "max us");
  std::string advice;
  for (const RegionProfile *region : regions) {
    const Site &site = region->site;
    text += format("%12.3f %10s %21s  ", region->seconds * 1e3, withCommas(region->reached).c_str(),
                   "");
    text += site.file ? format("%s:%d: %s", site.file, site.line, site.directive) : site.directive;
    text += site.function ? format(" in %s\n", site.function) : "\n";
    for (const auto &[key, row] : region->rows)
      text += describeRow(row) + '\n';
    for (const auto &[kernel, count] : region->fusedInto)
      text += format("%12s %10s %21s    fused into %s\n", "", withCommas(count).c_str(), "",
                     std::string(kernel).c_str());
    advice += advise(*region, total);
  }
  if (!advice.empty())
    text += "advice:\n" + advice;
  std::fflush(stdout);
  std::fputs(text.c_str(), stderr);
}

} // namespace

void registerTimer() {
  for (const acc_event_t event :
       {acc_ev_compute_construct_start, acc_ev_update_start, acc_ev_enter_data_start})
    acc_callback_register(event, onRegion, acc_reg);
  acc_callback_register(acc_ev_exit_data_start, onExitData, acc_reg);
  // First, so that hashing is outside the stamps at either end.
  acc_callback_register(acc_ev_enqueue_upload_start, onTransfer, acc_reg);
  acc_callback_register(acc_ev_enqueue_download_end, onTransfer, acc_reg);
  listenToActivities(add);
  atProgramEnd(report);
}

} // namespace acc2cuda::runtime
