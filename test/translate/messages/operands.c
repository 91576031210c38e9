// Clauses whose operands have the wrong type or size.
// RUN: %S/Inputs/expect %acc2cuda %s %t.cu

#define LOOP for (int i = 0; i < n; i++) a[i] = s;

struct pair { int first; float *second; };
enum { Two = 2 };

void numbers(int n, float *a, float s, struct pair p) {
#pragma acc parallel loop if(p) // error at 'p)': must be a number or a pointer
  LOOP
#pragma acc parallel loop num_gangs(s) // error at 's)': must be an integer
  LOOP
#pragma acc parallel loop vector_length(Two - 2) // error at 'Two': must be positive
  LOOP
#pragma acc parallel loop gang(static:s) // error at 's)': must be an integer
  LOOP
#pragma acc parallel loop gang(dim:n) // error at 'n)': the constant 1, 2 or 3
  LOOP
#pragma acc parallel loop collapse(n) // error at 'n)': positive constant
  LOOP
#pragma acc wait(a) // error at 'a)': must be an integer
#pragma acc wait(devnum:s:1) // error at 's:': must be an integer
#pragma acc set device_num(s) // error at 's)': must be an integer
}

void sections(int n, float *a, float s, float **rows) {
  float line[8], grid[4][8];
#pragma acc update self(a[1:]) // error at 'a[': needs a length
#pragma acc update self(rows[0:n][:]) // error at 'rows': needs a length
#pragma acc update self(a[0:s]) // error at 's]': must be integers
#pragma acc update self(s[0:1]) // error at 's[': not an array
#pragma acc update self(line[4:5]) // error at '5]': past the end
#pragma acc update self(line[-1:2]) // error at '-1': before the start
#pragma acc update self(grid[0:4][2:3])
#pragma acc enter data copyin(grid[0:4][2:3]) // warning at '3]': contiguous
#pragma acc enter data copyin(grid[1:1][2:3], grid[2][0:3], grid[0:2][0:8], grid[:][:])
#pragma acc enter data attach(s) // error at 's)': takes pointers
#pragma acc enter data copyin(Two) // error at 'Two': not a variable
#pragma acc enter data copyin(numbers) // error at 'numbers': not a variable
#pragma acc data deviceptr(line) // error at 'line': takes pointers
  LOOP
#pragma acc host_data use_device(Two) // error at 'Two': not a variable
  LOOP
}

void copies(int n, float *a, float s, struct pair p, const int fixed) {
  int i;
#pragma acc parallel loop reduction(&:s) // error at 's)': no type that a '&' reduction can take
  LOOP
#pragma acc parallel loop reduction(+:a) // error at 'a)': no type that
  LOOP
#pragma acc parallel loop reduction(+:p) // error at 'p)': no type that
  LOOP
#pragma acc parallel loop reduction(+:fixed) // error at 'fixed': no type that
  LOOP
#pragma acc parallel loop private(p.first) // error at 'p.': only a variable
  LOOP
#pragma acc parallel loop reduction(+:i) // error at 'i)': index
  for (i = 0; i < n; i++) a[i] = 0;
#pragma acc parallel loop default(none) copy(a[0:n]) firstprivate(n)
  for (i = 0; i < n; i++) a[i] = s; // error at 's;': default(none)
#pragma acc data default(none)
#pragma acc kernels copyin(n)
  for (int k = 0; k < n; k++) a[k] = 0; // error at 'a[': default(none)
}

void atomics(int *a, int v, struct pair *p) {
#pragma acc atomic read
  v = a[0] + 1; // error at 'v': 'v = x;'
#pragma acc atomic write
  a[0] += 1; // error at 'a': 'x = e;'
#pragma acc atomic update
  a[0] %= 2; // error at 'a': with one of
#pragma acc atomic
  a[0] = a[1] + 1; // error at 'a': 'atomic update' needs
#pragma acc atomic capture
  { v = a[0]; a[1]++; } // error at '{': 'atomic capture' needs
#pragma acc atomic write
  p[0] = p[1]; // error at 'p': works on a scalar
}
