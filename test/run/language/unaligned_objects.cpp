// Members of packed classes work through member functions and references.
#include "../check.h"

#include <algorithm>

struct Vector {
  double x, y;
  double dot(const Vector &other) const { return x * other.x + y * other.y; }
  void shift(Vector by) { *this = Vector{x + by.x, y + by.y}; }
};

#pragma pack(push, 1)
struct Record {
  char tag;
  Vector velocity;
  int count;
};
#pragma pack(pop)

static void twice(int &value) { value *= 2; }

int main() {
  constexpr int n = 50;
  Record records[n];
  double out[n];
  FILL(records, n, Record{'r', {1.0 * i, 2}, i});
#pragma acc parallel loop copy(records) copyout(out)
  for (int i = 0; i < n; i++) {
    Record &record = records[i];
    record.velocity.shift(record.velocity);
    twice(record.count);
    out[i] = record.velocity.dot(record.velocity) + std::max(record.count, 7);
  }
  CHECK_EACH(n, out[i] == 4.0 * i * i + 16 + std::max(2 * i, 7));
  return verdict();
}
