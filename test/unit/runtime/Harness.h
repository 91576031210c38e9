// Lets a test write a directive in one line. The tests run on the emulator, and on the CUDA backend
// over FakeCuda.cpp; both offer two devices of 256 MiB.

#ifndef ACC2CUDA_TEST_UNIT_RUNTIME_HARNESS_H
#define ACC2CUDA_TEST_UNIT_RUNTIME_HARNESS_H

#include "acc2cuda/host.h"
#include "acc_prof.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <functional>
#include <memory>
#include <numeric>
#include <vector>

using Ints = std::vector<int>;

inline constexpr size_t MiB = size_t{1} << 20;

/// `count` numbers, from `first` up.
inline Ints sequence(size_t count, int first = 0) {
  Ints numbers(count);
  std::iota(numbers.begin(), numbers.end(), first);
  return numbers;
}

template <typename T> acc2cuda_dimension span(acc2cuda_int start, acc2cuda_int length) {
  return acc2cuda_span(start, length, sizeof(T));
}

/// An item of a clause, with one dimension or none.
struct Data {
  const char *name;
  const void *base;
  const void *pointer;
  acc2cuda_dimension dimension;
  int rank = 1;

  Data(Ints &array, acc2cuda_int start, acc2cuda_int length, const char *name = "a[s:n]")
      : Data(name, array.data(), nullptr, span<int>(start, length)) {}
  Data(Ints &array) : Data(array, 0, static_cast<acc2cuda_int>(array.size()), "a") {}
  Data(const char *name, const void *base, const void *pointer, acc2cuda_dimension dimension)
      : name(name), base(base), pointer(pointer), dimension(dimension) {}
};

template <typename T> Data whole(T &variable) { return {"s", &variable, nullptr, span<T>(0, 1)}; }
template <typename T> Data member(T *&pointer, acc2cuda_int length, acc2cuda_int start = 0) {
  return {"s.p[0:n]", pointer, &pointer, span<T>(start, length)};
}
inline Data bare(const void *pointer) {
  Data data("p", pointer, nullptr, {});
  data.rank = 0;
  return data;
}

/// A temporary is a whole directive; a variable is a construct that lasts as long as it does.
class Directive : public acc2cuda_scoped_region {
public:
  explicit Directive(const char *name, int queue = ACC2CUDA_SYNC, int line = 10, int condition = 1)
      : acc2cuda_scoped_region(acc2cuda_begin(name, condition, queue, "solver.c", line, "solve")) {}

  Directive &map(int action, const Data &data) { return clause(acc2cuda_map, action, data); }
  Directive &enter(int action, const Data &data) { return clause(acc2cuda_enter, action, data); }
  Directive &exit(int action, const Data &data) { return clause(acc2cuda_exit, action, data); }
  Directive &update(int action, const Data &data) { return clause(acc2cuda_update, action, data); }

  Directive &wait(int queue, int device = ACC2CUDA_CURRENT_DEVICE) {
    acc2cuda_wait(this, device, queue);
    return *this;
  }

  template <typename T> T *address(T *host, int flags = 0) {
    return static_cast<T *>(acc2cuda_device_address(this, flags, "p", host));
  }

  /// Launches a kernel of one thread.
  Directive &launch(std::function<void()> body);

  /// Launches a kernel that adds to each of `count` elements.
  Directive &add(int *host, size_t count, int amount) {
    return launch([array = address(host), count, amount] {
      for (size_t i = 0; i < count; ++i)
        array[i] += amount;
    });
  }
  Directive &add(Ints &array, int amount) { return add(array.data(), array.size(), amount); }

private:
  Directive &clause(decltype(&acc2cuda_map) call, int action, const Data &data) {
    call(this, data.rank == 0 ? action | ACC2CUDA_POINTEE : action, data.name, data.base,
         data.pointer, data.rank, data.dimension);
    return *this;
  }
};

/// A stretch of code in which regions need not wait.
struct Deferring {
  Deferring() { acc2cuda_begin_deferring(); }
  Deferring(const Deferring &) = delete;
  Deferring &operator=(const Deferring &) = delete;
  ~Deferring() { acc2cuda_end_deferring(); }
};

/// The device's copy of a present variable.
template <typename T> T onDevice(T &host) {
  T value = {};
  acc_memcpy_from_device(&value, acc_deviceptr(&host), sizeof value);
  return value;
}

inline bool isPresent(Ints &array) {
  return acc_is_present(array.data(), array.size() * sizeof(int)) != 0;
}

inline size_t freeMemory() {
  return acc_get_property(0, acc_device_current, acc_property_free_memory);
}

/// Counts an event for as long as it lives. One at a time.
class EventCounter {
public:
  explicit EventCounter(acc_event_t event) : event(event) {
    count = 0;
    acc_callback_register(event, note, acc_reg);
  }
  EventCounter(const EventCounter &) = delete;
  EventCounter &operator=(const EventCounter &) = delete;
  ~EventCounter() { acc_callback_unregister(event, note, acc_reg); }

  static inline int count = 0;

private:
  static void note(acc_callback_info *, acc_event_info *, acc_api_info *) { ++count; }
  acc_event_t event;
};

/// Expects a statement, in a process of its own, to end with status 1 and a matching message.
#define EXPECT_FAULT(statement, pattern) EXPECT_EXIT(statement, testing::ExitedWithCode(1), pattern)

/// The same for a statement after which the program ends normally.
#define EXPECT_PRINTS(statement, pattern)                                                          \
  EXPECT_EXIT((statement, std::exit(0)), testing::ExitedWithCode(0), pattern)

/// Each test starts with empty devices. Setting up does not start the runtime, so that a test in a
/// process of its own can set the environment first.
class RuntimeTest : public testing::Test {
protected:
  void TearDown() override {
    acc_shutdown(acc_device_nvidia);
    acc_set_device_num(-1, acc_device_nvidia);
    acc_set_default_async(acc_async_default);
  }
};

#endif // ACC2CUDA_TEST_UNIT_RUNTIME_HARNESS_H
