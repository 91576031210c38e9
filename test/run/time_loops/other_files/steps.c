void add(int n, int *a, int amount) {
#pragma acc data present(a[0:n])
  {
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
      a[i] += amount;
  }
}

void add_and_tell(int n, int *a, void (*tell)(void)) {
  add(n, a, 1);
  tell();
}
