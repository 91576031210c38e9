// A loop that uses elements beyond its private section stops, since the copies have no others.
// fails-with: each private copy holds only 'sums[0:2]', which is [0:2], and the loop uses [0:4]
// no-kernel

int main(void) {
  int sums[4] = {0, 0, 2, 3};
#pragma acc parallel loop reduction(+:sums[0:2]) copy(sums)
  for (int i = 0; i < 100; i++)
    for (int k = 0; k < 2; k++)
      sums[k] += sums[k + 2];
  return 0;
}
