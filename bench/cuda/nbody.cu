// All-pairs gravity, with the other bodies staged in shared memory a block at a time.

#include "baseline.h"

constexpr int STAGED = 128;
static_assert(BODIES % STAGED == 0);

__global__ void attract(int n, const float *__restrict__ place, float *force) {
  __shared__ float4 others[STAGED];
  const auto body = [&](int k) { return make_float4(place[k], place[n + k], place[2 * n + k], 0); };
  const int i = global_x();
  const float4 mine = body(i);
  float fx = 0, fy = 0, fz = 0;
  for (int first = 0; first < n; first += STAGED) {
    others[threadIdx.x] = body(first + threadIdx.x);
    __syncthreads();
#pragma unroll 8
    for (int j = 0; j < STAGED; j++) {
      const float dx = others[j].x - mine.x, dy = others[j].y - mine.y, dz = others[j].z - mine.z;
      const float nearness = 1.0f / sqrtf(dx * dx + dy * dy + dz * dz + 1e-2f);
      const float pull = nearness * nearness * nearness;
      fx += dx * pull;
      fy += dy * pull;
      fz += dz * pull;
    }
    __syncthreads();
  }
  force[i] = fx;
  force[n + i] = fy;
  force[2 * n + i] = fz;
}

int main() {
  const int n = BODIES;
  const float *place = to_device(random_floats(3 * n, 1), 3 * n);
  float *force = on_device<float>(3 * n);
  stopwatch watch{};
  while (lap(&watch)) {
    for (int step = 0; step < BODY_STEPS; step++) {
      attract<<<n / STAGED, STAGED>>>(n, place, force);
      synchronize();
    }
  }
  report(&watch, checksum_floats(to_host(force, 3 * n), 3 * n));
}
