/* A library that needs the runtime and a device link from whatever links it. */

#pragma acc routine seq
int times(int value, int factor);

int sum_of_squares(int count) {
  int sum = 0;
#pragma acc parallel loop reduction(+ : sum)
  for (int i = 1; i <= count; i++)
    sum += times(i, i);
  return sum;
}
