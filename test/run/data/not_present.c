// default(present) stops the program at data that is absent, and names it.
// fails-with: forgotten
// no-kernel

int main(void) {
  int forgotten[10] = {0};
#pragma acc parallel loop default(present)
  for (int i = 0; i < 10; i++)
    forgotten[i] = 0;
  return forgotten[0];
}
