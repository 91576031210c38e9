/* Device code follows scalar_storage_order, and expands no macro in `#pragma pack` where GCC
   does not. */
#include "../check.h"

#include <string.h>

enum { N = 40 };

struct Inner {
  int native;
};

struct Header {
  char tag;
  unsigned short ports[2];
  double weight;
  struct Inner inner;
  unsigned version : 4, length : 12;
  int offset : 7;
  struct {
    _Bool urgent : 1;
    long wide : 40;
  } __attribute__((scalar_storage_order("big-endian")));
} __attribute__((scalar_storage_order("big-endian")));

#pragma scalar_storage_order big - endian
typedef struct __attribute__((packed)) {
  char kind;
  int size;
} Record;

struct __attribute__((scalar_storage_order("little-endian"))) Exception {
  int size;
};
#pragma scalar_storage_order default

#define BYTES 2
#pragma pack(push, BYTES)
struct Loose {
  char tag;
  long value;
};
#pragma pack(pop)

static const Record sizes[2] = {{'a', 0x01020304}, {'b', 77}};

static void fill(struct Header *h, Record *r, struct Exception *e, struct Loose *l, int i) {
  const Record first = {'x', i};
  h->ports[0] = h->ports[1] = 1000 + i;
  h->ports[1]++;
  h->weight += 0.5 * h->ports[0];
  h->inner.native = i;
  h->version = i;
  h->length = 4000;
  h->length += i * 10;
  h->offset = -i;
  (*h).urgent = i & 2;
  h->wide = h->version - 16 < 0 ? -1L << i % 39 : h->offset--;
  *r = first;
  r->size *= sizes[i % 2].size % 100;
  e->size = r->size;
  l->value = i + h->offset / 2;
}

int main(void) {
  static struct Header headers[2][N];
  static Record records[2][N];
  static struct Exception exceptions[2][N];
  static struct Loose loose[2][N];
  long total = 0, expected = 0;
#pragma acc parallel loop reduction(+ : total)
  for (int i = 0; i < N; i++) {
    fill(&headers[0][i], &records[0][i], &exceptions[0][i], &loose[0][i], i);
    total += headers[0][i].length + records[0][i].size;
  }
  for (int i = 0; i < N; i++) {
    fill(&headers[1][i], &records[1][i], &exceptions[1][i], &loose[1][i], i);
    expected += headers[1][i].length + records[1][i].size;
  }
  CHECK(total == expected);
  CHECK_EACH(N, memcmp(&headers[0][i], &headers[1][i], sizeof **headers) == 0);
  CHECK(memcmp(records[0], records[1], sizeof *records) == 0);
  CHECK(memcmp(exceptions[0], exceptions[1], sizeof *exceptions) == 0);
  CHECK(memcmp(loose[0], loose[1], sizeof *loose) == 0);
  return verdict();
}
