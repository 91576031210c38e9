// A section that is inferred for one pointer does not make present another, which has no bounds.
// fails-with: 'to' is not present
// no-kernel

static void scatter(const int *from, int *to, const int *where) {
#pragma acc parallel loop
  for (int i = 0; i < 2; i++)
    to[where[i]] = from[i];
}

int main(void) {
  int values[100] = {0};
  const int where[2] = {98, 99};
  scatter(values, values, where);
  return 0;
}
