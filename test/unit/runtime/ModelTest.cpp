// Drives the present table with seeded random directives, beside a simple model of it.

#include "Harness.h"

#include <random>

namespace {

using Model = RuntimeTest;

/// The specification's rules for one array, cell by cell, with no thought for speed.
class SimpleDevice {
public:
  struct Entry {
    int start, length, structured, dynamic;
  };

  explicit SimpleDevice(const Ints &initial) : host(initial), device(initial.size()) {}

  Entry *holding(int cell) {
    const auto found = std::ranges::find_if(
        entries, [&](const Entry &e) { return e.start <= cell && cell < e.start + e.length; });
    return found == entries.end() ? nullptr : &*found;
  }

  bool partlyPresent(int start, int length) {
    for (int cell = start; cell < start + length; ++cell)
      if (holding(cell) != holding(start))
        return true;
    return false;
  }

  void enter(int Entry::*count, bool copies, int start, int length) {
    if (!holding(start)) {
      entries.push_back({start, length, 0, 0});
      for (int cell = start; cell < start + length; ++cell)
        device[cell] = copies ? host[cell] : 0;
    }
    ++(holding(start)->*count);
  }

  void leave(int Entry::*count, bool copies, bool finalize, int start, int length) {
    Entry *entry = holding(start);
    if (!entry || entry->*count == 0)
      return;
    entry->*count = finalize ? 0 : entry->*count - 1;
    if (entry->structured + entry->dynamic != 0)
      return;
    if (copies)
      std::copy_n(&device[start], length, &host[start]);
    entries.erase(entries.begin() + (entry - entries.data()));
  }

  Ints host;
  Ints device;

private:
  std::vector<Entry> entries;
};

void compareWithModel(unsigned seed) {
  using Entry = SimpleDevice::Entry;
  struct Open {
    std::unique_ptr<Directive> region;
    bool copiesOut;
    int start, length;
  };
  std::mt19937 random(seed);
  Ints a = sequence(48);
  SimpleDevice model(a);
  std::vector<Open> open;
  const auto close = [&] {
    model.leave(&Entry::structured, open.back().copiesOut, false, open.back().start,
                open.back().length);
    open.pop_back();
  };
  for (int step = 0; step < 400 && !testing::Test::HasFailure(); ++step) {
    SCOPED_TRACE(testing::Message() << "seed " << seed << ", step " << step);
    const int start = random() % 42;
    const int length = 1 + random() % 6;
    const bool first = random() % 2;
    const bool second = random() % 2;
    if (model.partlyPresent(start, length))
      continue;
    const Data data(a, start, length);
    const int entering = first ? ACC2CUDA_COPYIN : ACC2CUDA_ZERO;
    switch (random() % 8) {
    case 0:
      Directive("enter data").enter(entering, data);
      model.enter(&Entry::dynamic, first, start, length);
      break;
    case 1:
    case 2:
      Directive("exit data")
          .exit((first ? ACC2CUDA_COPYOUT : 0) | (second ? ACC2CUDA_FINALIZE : 0), data);
      model.leave(&Entry::dynamic, first, second, start, length);
      break;
    case 3:
      open.push_back({std::make_unique<Directive>("data"), second, start, length});
      open.back().region->map(entering | (second ? ACC2CUDA_COPYOUT : 0), data);
      model.enter(&Entry::structured, first, start, length);
      break;
    case 4:
      if (!open.empty())
        close();
      break;
    case 5:
      Directive("update").update(
          (first ? ACC2CUDA_TO_HOST : ACC2CUDA_TO_DEVICE) | ACC2CUDA_IF_PRESENT, data);
      if (model.holding(start))
        std::copy_n(&(first ? model.device : model.host)[start], length,
                    &(first ? model.host : model.device)[start]);
      break;
    case 6: {
      Directive region("parallel");
      region.map(ACC2CUDA_COPY, data).launch([p = region.address(a.data()), start] {
        p[start] += 100;
      });
      (model.holding(start) ? model.device : model.host)[start] += 100;
      break;
    }
    default:
      a[start] = model.host[start] = step;
    }
    EXPECT_EQ(a, model.host);
    for (int cell = start; cell < start + length; ++cell) {
      EXPECT_EQ(acc_is_present(&a[cell], sizeof(int)) != 0, model.holding(cell) != nullptr);
      if (model.holding(cell)) {
        EXPECT_EQ(onDevice(a[cell]), model.device[cell]);
      }
    }
  }
  while (!open.empty())
    close();
  EXPECT_EQ(a, model.host);
  acc_shutdown(acc_device_nvidia);
}

TEST_F(Model, AgreesWithRandomDirectives) {
  for (unsigned seed = 0; seed < 50 && !HasFailure(); ++seed)
    compareWithModel(seed);
}

} // namespace
