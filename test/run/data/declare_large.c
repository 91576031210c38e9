// A global in `declare create` starts with its initialiser on the device, however large it is.

enum { N = 1 << 19 };
int table[N] = {[0] = 3, [N - 1] = 4};
int zeros[N];
#pragma acc declare create(table, zeros)

int main(void) {
  int sum = 0;
#pragma acc parallel loop reduction(+ : sum)
  for (int i = 0; i < N; i++)
    sum += table[i] + zeros[i];
  return sum != 7;
}
