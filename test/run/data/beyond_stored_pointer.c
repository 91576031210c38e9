// A section that is inferred for one pointer serves a stored one only as far as it goes.
// fails-with: 'view.cells' leads into the section that was inferred for 'first[0:2]'
// no-kernel

struct View {
  int *cells;
};

static void copy_ends(int *first, struct View view, int n) {
#pragma acc parallel loop
  for (int i = 0; i < 2; i++)
    first[i] = view.cells[n - 1 - i];
}

int main(void) {
  int values[100] = {[98] = 2, [99] = 1};
  copy_ends(values, (struct View){values}, 100);
  return values[0] != 1;
}
