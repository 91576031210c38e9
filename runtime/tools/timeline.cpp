// ACC2CUDA_TRACE: writes regions by host thread, and kernels and transfers by queue, for Perfetto.

#include "core/region.h"
#include "tools/activities.h"
#include "tools/tools.h"

#include <cerrno>
#include <cstdio>
#include <string_view>
#include <unistd.h>

namespace acc2cuda::runtime {
namespace {

/// The trace's processes are the host and then the devices; its threads are threads or queues.
struct Track {
  int process;
  int64_t thread;

  auto operator<=>(const Track &) const = default;
};

struct Timeline {
  std::mutex mutex;
  std::string path;
  std::FILE *file = nullptr;
  std::set<Track> named;
};

Timeline &timeline() {
  static Timeline &instance = *new Timeline;
  return instance;
}

/// How many bytes the UTF-8 sequence at the start of `text` has, or 0 if it is none.
size_t sequenceLength(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text.front());
  const size_t length = std::countl_one(lead);
  if (lead < 0xc2 || lead > 0xf4 || length > text.size())
    return 0;
  const auto continues = [](unsigned char c) { return std::countl_one(c) == 1; };
  return std::ranges::all_of(text.substr(1, length - 1), continues) ? length : 0;
}

/// A JSON string. A path may hold any bytes; those that are not UTF-8 are taken as Latin-1.
std::string quote(std::string_view text) {
  std::string json = "\"";
  while (!text.empty()) {
    const auto c = static_cast<unsigned char>(text.front());
    const size_t length = sequenceLength(text);
    if (length != 0)
      json += text.substr(0, length);
    else if (c < ' ' || c > '~' || c == '"' || c == '\\')
      json += format("\\u%04x", c);
    else
      json += text.front();
    text.remove_prefix(std::max<size_t>(length, 1));
  }
  return json + '"';
}

std::string metadata(Track track, const char *what, const std::string &name) {
  return format(R"({"ph":"M","pid":%d,"tid":%ld,"name":"%s","args":{"name":%s}})", track.process,
                track.thread, what, quote(name).c_str());
}

/// `fields` are the event's own, as JSON.
void write(Track track, const std::string &trackName, const std::string &fields) {
  Timeline &trace = timeline();
  const std::scoped_lock lock(trace.mutex);
  if (!trace.file)
    return;
  if (trace.named.insert(track).second) {
    const std::string process =
        track.process == 1 ? "host" : format("device %d", track.process - 2);
    std::fprintf(trace.file, "%s\n%s,\n%s", trace.named.size() == 1 ? "" : ",",
                 metadata(track, "process_name", process).c_str(),
                 metadata(track, "thread_name", trackName).c_str());
  }
  std::fprintf(trace.file, ",\n{\"pid\":%d,\"tid\":%ld,%s}", track.process, track.thread,
               fields.c_str());
}

/// Whole numbers alone, because the program's locale may write a decimal comma.
std::string microseconds(double seconds) {
  const auto nanoseconds = static_cast<uint64_t>(std::max(seconds, 0.0) * 1e9);
  return format("%lu.%03lu", nanoseconds / 1000, nanoseconds % 1000);
}

void writeOnHost(const acc_callback_info &origin, char phase) {
  std::string name = "wait";
  if (origin.event_type != acc_ev_wait_start && origin.event_type != acc_ev_wait_end)
    name = currentRegionName();
  else if (origin.async != acc_async_sync)
    name += format(" for queue %zd", origin.async);
  write({1, origin.thread_id + 1}, format("thread %d", origin.thread_id),
        format(R"("ph":"%c","ts":%s,"cat":"region","name":%s)", phase,
               microseconds(secondsNow()).c_str(), quote(name).c_str()));
}

void onStart(acc_callback_info *origin, acc_event_info * /*info*/, acc_api_info * /*api*/) {
  writeOnHost(*origin, 'B');
}

void onEnd(acc_callback_info *origin, acc_event_info * /*info*/, acc_api_info * /*api*/) {
  writeOnHost(*origin, 'E');
}

void add(const Activity &activity) {
  static constexpr std::array kinds = {"kernel", "upload", "download"};
  const bool isKernel = activity.kind == Activity::Kernel;
  const char *kind = kinds[activity.kind];
  const std::string name = isKernel ? activity.name : format("%s %s", kind, activity.name);
  const std::string size =
      isKernel ? format(R"("grid":"%s","block":"%s")", describeExtent(activity.shape.grid).c_str(),
                        describeExtent(activity.shape.block).c_str())
               : format(R"("bytes":%zu)", activity.bytes);
  // Perfetto takes a thread's number to be unique among all processes.
  constexpr int64_t tracksPerProcess = 1 << 20;
  write({activity.device + 2,
         (activity.device + 1) * tracksPerProcess + activity.queue - acc_async_sync},
        activity.queue == acc_async_sync ? "synchronous" : format("queue %d", activity.queue),
        format(R"("ph":"X","ts":%s,"dur":%s,"cat":"%s","name":%s,"args":{%s,"from":%s})",
               microseconds(activity.start).c_str(),
               microseconds(activity.end - activity.start).c_str(), kind, quote(name).c_str(),
               size.c_str(), quote(describe(activity.site)).c_str()));
}

void finish() {
  Timeline &trace = timeline();
  const std::scoped_lock lock(trace.mutex);
  std::FILE *file = std::exchange(trace.file, nullptr);
  if (!file)
    return;
  std::fputs("\n]}\n", file);
  const bool failed = std::ferror(file) != 0;
  if (std::fclose(file) != 0 || failed)
    warn(format("the timeline '%s' is incomplete: %s", trace.path.c_str(), std::strerror(errno)));
}

} // namespace

void registerTimeline(const std::string &path) {
  Timeline &trace = timeline();
  trace.path = path;
  if (const size_t at = path.find("%p"); at != std::string::npos)
    trace.path.replace(at, 2, std::to_string(getpid()));
  trace.file = std::fopen(trace.path.c_str(), "we");
  if (!trace.file)
    fail(acc_error_system, format("cannot write '%s', which ACC2CUDA_TRACE names: %s",
                                  trace.path.c_str(), std::strerror(errno)));
  std::fputs(R"({"traceEvents":[)", trace.file);
  registerAroundRegions(onStart, onEnd);
  acc_callback_register(acc_ev_wait_start, onStart, acc_reg);
  acc_callback_register(acc_ev_wait_end, onEnd, acc_reg);
  listenToActivities(add);
  atProgramEnd(finish);
}

} // namespace acc2cuda::runtime
