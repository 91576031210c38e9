// Takes records from the devices' rings, and formats them with the C library's printf.

#include "cuda/output.h"

#include "cuda/capture.h"

#include "acc2cuda/device/output.h"

#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <optional>
#include <thread>
#include <unistd.h>
#include <vector>

namespace acc2cuda::runtime::cuda {
namespace {

using output::Conversion;
using output::Ring;
using output::Word;

/// A conversion as a format of its own: without its argument numbers, and with its stars filled in.
std::string standalone(const Conversion &conversion, int width, int precision) {
  std::string text;
  for (const char letter : std::string_view(conversion.begin, conversion.end)) {
    if (letter == '$')
      text.erase(text.find_last_not_of("0123456789") + 1);
    else
      text += letter;
  }
  if (conversion.precision_argument >= 0)
    text.replace(text.find(".*"), 2, precision < 0 ? "" : "." + std::to_string(precision));
  if (conversion.width_argument >= 0)
    text.replace(text.find('*'), 1, std::to_string(width));
  return text;
}

/// Reads one record, and leaves zeros in its place.
class Record {
public:
  explicit Record(Ring &ring) : ring(ring), position(ring.taken) {}

  /// Returns the position of the next. A record that ends the program is kept, and not printed.
  Word print(std::optional<Stop> &stop) {
    take();
    const Word kind = take();
    const Word detail = take();
    if (kind <= output::ToStderr) {
      write(streamOf(kind));
      return position;
    }
    char *bytes = nullptr;
    size_t size = 0;
    FILE *const memory = open_memstream(&bytes, &size);
    write(memory);
    std::fclose(memory);
    const std::string text(bytes, size);
    std::free(bytes);
    const size_t line = text.find('\n');
    if (kind == output::Length)
      output::release(ring.mailbox(detail), Ring::vacancy(detail) + size + 1);
    else
      stop = {kind, detail, text.substr(0, line), text.substr(line + 1)};
    return position;
  }

private:
  void write(FILE *to) {
    const std::string format = takeText().value_or("");
    const char *printed = format.c_str();
    output::Conversions conversions(printed);
    for (Conversion each; conversions.next(each); printed = each.end) {
      std::fwrite(printed, 1, static_cast<size_t>(each.begin - printed), to);
      convert(each, to);
    }
    std::fputs(printed, to);
  }

  Word take() { return std::exchange(ring.words[position++ % Ring::length], 0); }

  std::optional<std::string> takeText() {
    const Word size = take();
    if (size == output::NoText)
      return std::nullopt;
    std::string text;
    while (text.size() < size) {
      const Word word = take();
      text.append(reinterpret_cast<const char *>(&word),
                  std::min(size - text.size(), Word{sizeof word}));
    }
    return text;
  }

  void convert(const Conversion &conversion, FILE *to) {
    const int width = conversion.width_argument >= 0 ? static_cast<int>(take()) : 0;
    const int precision = conversion.precision_argument >= 0 ? static_cast<int>(take()) : 0;
    const std::string format = standalone(conversion, width, precision);
    const auto show = [&](auto value) { std::fprintf(to, format.c_str(), value); };
    if (conversion.argument < 0) {
      show(0);
    } else if (conversion.letter == 'n') {
      // The kernel stores the count.
      take();
      take();
    } else if (conversion.takes_text()) {
      const std::optional<std::string> text = takeText();
      if (text && conversion.is_wide()) {
        std::wstring wide(text->size() / sizeof(wchar_t), 0);
        std::memcpy(wide.data(), text->data(), text->size());
        show(wide.c_str());
      } else {
        show(text ? text->c_str() : nullptr);
      }
    } else {
      const output::Argument value = {take(), take()};
      const bool isLong = conversion.size != 0 && conversion.size != 'h';
      if (std::string_view("aAeEfFgG").find(conversion.letter) != std::string_view::npos) {
        if (conversion.size == 'L')
          show(detail::bit_cast<long double>(value));
        else
          show(std::bit_cast<double>(value.low));
      } else if (conversion.letter == 'p') {
        show(pointerTo(value.low));
      } else if (isLong && conversion.letter != 'c') {
        show(value.low);
      } else {
        show(static_cast<int>(value.low));
      }
    }
  }

  Ring &ring;
  Word position;
};

/// Never destroyed, since its thread runs until the process ends.
class Printer {
public:
  /// A ring is the runtime's own memory, so it can still be read once CUDA has shut down.
  Ring &addRing() {
    constexpr size_t pageBytes = 64 * KiB;
    auto *ring = new (std::align_val_t{pageBytes}) Ring();
    const std::scoped_lock lock(mutex);
    rings.push_back(ring);
    if (!started.exchange(true))
      startThread();
    return *ring;
  }

  /// Whether there was anything to print.
  bool print() {
    if (!started)
      return false;
    // In this order, since a thread may hold the stream's lock around a region.
    flockfile(stdout);
    const std::scoped_lock lock(mutex);
    bool found = false;
    for (Ring *ring : rings) {
      // At most one lap, so that a kernel that goes on printing does not keep the caller here.
      const Word limit = ring->taken + Ring::length;
      while (ring->taken < limit && output::acquire(ring->words[ring->taken % Ring::length]) != 0) {
        output::release(ring->taken, Record(*ring).print(stop));
        found = true;
      }
    }
    funlockfile(stdout);
    return found;
  }

  std::optional<Stop> received() {
    const std::scoped_lock lock(mutex);
    return stop;
  }

private:
  /// A kernel whose ring is full goes on only if someone empties it, whatever the program is doing.
  void startThread() {
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    std::thread([this] {
      for (;;)
        std::this_thread::sleep_for(std::chrono::microseconds(print() ? 10 : 2000));
    }).detach();
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
    // A child of fork has neither the thread nor the rings.
    static const pid_t owner = getpid();
    std::atexit([] {
      if (getpid() == owner)
        printOutput();
    });
  }

  std::mutex mutex;
  std::vector<Ring *> rings;
  std::optional<Stop> stop;
  std::atomic<bool> started = false;
};

Printer &printer() {
  static Printer &instance = *new Printer;
  return instance;
}

/// Each file's pointer to its channel.
struct Symbols {
  std::mutex mutex;
  std::vector<const void *> all;
};

Symbols &symbols() {
  static Symbols &instance = *new Symbols;
  return instance;
}

const char *const doing = "preparing for printf";

/// Complete when it returns, so that work in any stream finds the value.
void upload(int device, void *to, const void *from, size_t bytes) {
  check(device, cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, nullptr), doing);
  check(device, cudaStreamSynchronize(nullptr), doing);
}

void *createChannel(int device) {
  Ring &ring = printer().addRing();
  void *mapped = nullptr;
  void *memory = nullptr;
  check(device, cudaHostRegister(&ring, sizeof ring, cudaHostRegisterMapped), doing);
  check(device, cudaHostGetDevicePointer(&mapped, &ring, 0), doing);
  check(device, cudaMalloc(&memory, sizeof(output::Channel)), doing);
  const output::Channel channel = {0, static_cast<Ring *>(mapped)};
  upload(device, memory, &channel, sizeof channel);
  return memory;
}

} // namespace

void DeviceOutput::connectNewFiles() {
  Symbols &files = symbols();
  const std::scoped_lock lock(mutex, files.mutex);
  const BesideCapture beside;
  if (!channel)
    channel = createChannel(device);
  for (; connectedFiles < files.all.size(); ++connectedFiles) {
    void *variable = nullptr;
    check(device, cudaGetSymbolAddress(&variable, files.all[connectedFiles]), doing);
    upload(device, variable, static_cast<const void *>(&channel), sizeof channel);
  }
}

void printOutput() { printer().print(); }

std::optional<Stop> stopReceived() { return printer().received(); }

} // namespace acc2cuda::runtime::cuda

void acc2cuda_bind_output(const void *symbol) {
  auto &files = acc2cuda::runtime::cuda::symbols();
  const std::scoped_lock lock(files.mutex);
  files.all.push_back(symbol);
  acc2cuda::runtime::cuda::DeviceOutput::printingFiles = files.all.size();
}
