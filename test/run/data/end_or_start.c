// Between two mappings, a bound for a pointer out of a table needs a clause to say whose it is.
// fails-with: 'end' may be the end of one array or the start of the next
// no-kernel

int main(void) {
  int values[8] = {0};
  int *first = values;
  int *end = values + 4;
  int *starts[1] = {first};
#pragma acc enter data copyin(first[0:4])
#pragma acc enter data copyin(end[0:4])
#pragma acc serial
  for (int *p = starts[0]; p < end; p++)
    *p = 1;
  return 0;
}
