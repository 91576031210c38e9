// Each device has its own data, and each host thread its own current device.
// compute-sanitizer 13.0 can lose track of launches from several host threads, in plain CUDA too.
// not-under: racecheck
// env: ACC2CUDA_EMULATED_DEVICES=3
// flags: -pthread

#include "../check.h"
#include <openacc.h>
#include <thread>
#include <vector>

namespace {

constexpr int N = 100;

void add(int *values, int amount) {
#pragma acc parallel loop present(values[0:N])
  for (int i = 0; i < N; i++)
    values[i] += amount;
}

void each_device_has_its_own_copy(int devices) {
  int values[N] = {};
  for (int device = 0; device < devices; device++) {
#pragma acc set device_num(device)
    CHECK(!acc_is_present(values, sizeof values));
#pragma acc enter data copyin(values)
    add(values, device + 1);
  }
  for (int device = 0; device < devices; device++) {
    acc_set_device_num(device, acc_device_nvidia);
#pragma acc exit data copyout(values)
    CHECK_EACH(N, values[i] == device + 1);
  }
}

void between_devices(int last) {
  int from[N], to[N], queued[N];
  FILL(from, N, i);
  acc_set_device_num(last, acc_device_nvidia);
#pragma acc enter data create(to, queued)
  acc_set_device_num(0, acc_device_nvidia);
#pragma acc data copyin(from)
  {
    acc_memcpy_d2d(to, from, sizeof from, last, 0);
    acc_memcpy_d2d_async(queued, from, sizeof from, last, 0, 1);
    acc_wait(1);
  }
  acc_set_device_num(last, acc_device_nvidia);
#pragma acc exit data copyout(to, queued)
  CHECK_EACH(N, to[i] == i && queued[i] == i);
}

void work_on(int device, int *values, int *device_at_end) {
  acc_set_device_num(device, acc_device_nvidia);
  for (int round = 0; round < 50; round++) {
#pragma acc data copy(values[0:N])
    add(values, 1);
  }
  *device_at_end = acc_get_device_num(acc_device_nvidia);
}

void threads(int devices) {
  constexpr int THREADS = 6;
  int values[THREADS][N] = {}, device_at_end[THREADS];
  std::vector<std::thread> running;
  for (int thread = 0; thread < THREADS; thread++)
    running.emplace_back(work_on, thread % devices, values[thread], &device_at_end[thread]);
  for (std::thread &thread : running)
    thread.join();
  CHECK_EACH(THREADS, device_at_end[i] == i % devices && values[i][N - 1] == 50);
}

} // namespace

int main() {
  const int devices = acc_get_num_devices(acc_device_nvidia);
  CHECK(devices >= 1);
  each_device_has_its_own_copy(devices);
  between_devices(devices - 1);
  threads(devices);
  return verdict();
}
