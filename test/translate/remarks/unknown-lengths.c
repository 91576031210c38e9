// A length is not guessed where the code shows that the data may be longer.
// RUN: %acc2cuda -Minfo=accel %s -o %t.cu 2>&1 | FileCheck %s

struct cell {
  double *weights;
  double value;
};

struct packet {
  int length;
  double values[];
};

void scatter(struct cell *cells, struct packet *packet, double one[1], const int *to) {
  // CHECK: present(cells), implicit: its bounds cannot be inferred
#pragma acc parallel loop copyin(cells->weights[0:4])
  for (int i = 0; i < 4; i++)
    cells[to[i]].value = cells->weights[i];
    // CHECK: present(packet), implicit: its bounds cannot be inferred
#pragma acc parallel loop
  for (int i = 0; i < 4; i++)
    packet->values[i] = i;
    // CHECK: present(one), implicit: its bounds cannot be inferred
#pragma acc parallel loop
  for (int i = 0; i < 4; i++)
    one[to[i]] = i;
}
