// Code that would miss the data which a clause gives it.
// RUN: %S/Inputs/expect %acc2cuda %s %t.cu

void take(const double *device);

struct Grid {
  double *cells;

  void send() {
#pragma acc host_data use_device(cells)
    {
      [&] { take(cells); }();
      [&] { take(this->cells); }(); // error at 'cells': would keep the host's address
    }
#pragma acc host_data use_device(this->cells)
    [&] { take(cells); }(); // error at 'cells': would keep the host's address
  }
};

void send(Grid &one, Grid &other, double *cells) {
#pragma acc host_data use_device(one.cells)
  {
    [&] { take(other.cells); }();
    [&] { take(one.cells); }(); // error at 'cells': would keep the host's address
  }
#pragma acc host_data use_device(cells)
  [&] { take(cells + (one.cells - other.cells)); }();
}

double table[4];

void send_measured() {
#pragma acc host_data use_device(table)
  {
    take(table + sizeof table / sizeof table[0]);
    [] { take(table); }(); // error at 'table': would keep the host's address
  }
}

void sections(double *work, double *out) {
  double sums[4] = {}, whole[4];
#pragma acc parallel loop reduction(+:sums[1:2]) private(whole[0:2]) present(out)
  for (int i = 0; i < 9; i++) {
    whole[3] = out[i];
    sums[1] += sums[0]; // error at 'sums[0]': outside 'sums[1:2]'
    sums[2] += sums[3]; // error at 'sums[3]': outside 'sums[1:2]'
  }
#pragma acc parallel loop private(work[0:2]) present(out)
  for (int i = 0; i < 9; i++) {
    for (double *next = work; next != &work[2]; next++)
      *next = i;
    out[i] = work[1] + work[2]; // error at 'work[2]': outside 'work[0:2]'
  }
}
