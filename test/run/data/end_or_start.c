// Between two mappings, a pointer that only bounds a loop needs a clause to say whose it is.
// fails-with: 'end' may be the end of one array or the start of the next
// no-kernel

int main(void) {
  int values[8] = {0};
  int *first = values;
  int *end = values + 4;
#pragma acc enter data copyin(first[0:4])
#pragma acc enter data copyin(end[0:4])
#pragma acc parallel loop default(present)
  for (int *p = first; p < end; p++)
    *p = 1;
  return 0;
}
