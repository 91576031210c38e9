// A flexible array member that arrives after its struct has no place behind it.
// fails-with: 'packet' is only partly present
// no-kernel

#include <stdlib.h>

struct packet {
  long length;
  long values[];
};

int main(void) {
  struct packet *packet = calloc(9, sizeof(long));
#pragma acc enter data copyin(packet[0:1])
#pragma acc enter data copyin(packet->values[0:8])
#pragma acc parallel loop present(packet[0:1])
  for (int i = 0; i < 8; i++)
    packet->values[i] = i;
  return 0;
}
