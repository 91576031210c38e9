// What the lanes of a gang cannot share.
// RUN: %S/Inputs/expect %acc2cuda %s %t.cu

#pragma acc routine vector
int total(const int *values);

#pragma acc routine vector
void descend(int *out, int depth) { // error at '{': is recursive
  int own[9];
#pragma acc loop vector
  for (int i = 0; i < 9; i++)
    own[i] = out[i];
  if (depth > 0)
    descend(out, depth - 1);
  out[0] = own[8];
}

struct Row {
  int values[9];
};

struct Buffer {
  int values[9];
  int *first = values;
};

void between(int *out) {
#pragma acc parallel loop gang present(out)
  for (int g = 0; g < 9; g++) {
#pragma acc atomic update
    out[0] += total(out + g); // error at 'out[0]': give the call a statement of its own
  }

#pragma acc parallel loop gang present(out)
  for (int g = 0; g < 9; g++) {
    Row &&row = Row{}; // error at 'Row{}': has no name
#pragma acc loop vector
    for (int i = 0; i < 9; i++)
      row.values[i] = i;
    out[g] = row.values[8];
  }

#pragma acc parallel loop gang present(out)
  for (int g = 0; g < 9; g++) {
    Buffer buffer; // error at 'buffer': cannot be made between the levels
#pragma acc loop vector
    for (int i = 0; i < 9; i++)
      buffer.first[i] = i;
    out[g] = buffer.first[8];
  }

#pragma acc parallel loop gang present(out)
  for (int g = 0; g < 9; g++) {
    if (g == 0)
      goto done;
    int own[9]; // error at 'int': no jump may pass
#pragma acc loop vector
    for (int i = 0; i < 9; i++)
      own[i] = i;
    out[g] = own[8];
  done:;
  }

#pragma acc parallel loop gang present(out)
  for (int g = 0; g < 9; g++) {
#pragma acc loop vector reduction(+:out[g * 2:2]) // error at 'g * 2': known before the kernel
    for (int i = 0; i < 9; i++)
      out[g * 2 + i % 2] += i;
  }
}

Row make_row(int first) { return Row{{first}}; }

const int &counted(const int &value, int *uses) {
  ++*uses;
  return value;
}

void references(int *out) {
#pragma acc parallel loop gang present(out)
  for (int g = 0; g < 9; g++) {
    auto &&row = make_row(g);           // error at 'make_row': has no name
    auto &&values = make_row(g).values; // error at 'make_row': has no name
#pragma acc loop vector
    for (int i = 0; i < 9; i++)
      values[i] = row.values[i] += i;
    out[g] = row.values[8] + values[8];
  }

#pragma acc parallel loop gang present(out)
  for (int g = 0; g < 9; g++) {
    const int &value = counted(g, out + g); // error at 'g, out': that thread's own 'g'
#pragma acc loop vector
    for (int i = 0; i < 9; i++)
      out[9 * g + i + 9] = value;
  }
}
