// Packed classes work through member functions and references, and keep their layout if local.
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

template <class Body> void once(Body body) {
#pragma acc serial
  body();
}

static void localTypes() {
#pragma pack(push, 1)
  struct ByPragma {
    char tag;
    long value;
  };
#pragma pack(pop)
  struct ByAttribute {
    char tag;
    long value;
  } __attribute__((packed));
  long sizes[4] = {};
#pragma acc serial copy(sizes)
  {
#pragma pack(push, 2)
    struct Inner {
      char tag;
      long value;
    };
#pragma pack(pop)
    sizes[0] = sizeof(ByPragma);
    sizes[1] = sizeof(ByAttribute);
    sizes[2] = sizeof(Inner);
  }
  CHECK(sizes[0] == 9 && sizes[1] == 9 && sizes[2] == 10);
}

static void capturedTypes() {
  struct Sample {
    char tag;
    long value;
  } __attribute__((packed));
  Sample samples[2] = {{1, 2}, {3, 4}};
  once([&] { samples[1].value += sizeof(Sample); });
  CHECK(samples[1].value == 13 && sizeof samples == 18);
}

int main() {
  localTypes();
  capturedTypes();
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
