// Directives that are wrong whatever stands around them.
// RUN: %S/Inputs/expect %acc2cuda %s %t.cu

#define LOOP for (int i = 0; i < n; i++) a[i] = 0;

void spelling(int n, float *a, float s) {
#pragma acc paralel loop // error at 'paralel': did you mean 'parallel'
  LOOP
#pragma acc parallel loop copyot(a[0:n]) // error at 'copyot': did you mean 'copyout'
  LOOP
#pragma acc kernels collapse(1) // error at 'collapse': not allowed on 'kernels'
  LOOP
#pragma acc serial num_gangs(2) // error at 'num_gangs': not allowed on 'serial'
  LOOP
#pragma acc parallel loop reduction(/:s) // error at '/': unknown reduction operator
  LOOP
#pragma acc parallel loop default(shared) // error at 'shared': 'none' or 'present'
  LOOP
#pragma acc parallel loop copyin(zero:a[0:n]) // error at 'zero': modifier
  LOOP
}

void sections(int n, float *a, struct point { float x; } *p) {
#pragma acc update self(a[0:n) // error at '[': no matching
#pragma acc update self(a[0:n:2]) // error at ':2': no stride
#pragma acc update self(a(0:n)) // error at '(0': square brackets
#pragma acc update self(a[0:-1]) // error at '-1': cannot be negative
#pragma acc update self(a + 1) // error at 'a': not a variable or a section
#pragma acc update self(p[0:n].x) // error at '.x': a member cannot be taken of a section
}

void together(int n, float *a, float s) {
#pragma acc parallel loop if(n) if(n > 1) // error at 'if(n >': only once
  LOOP
#pragma acc parallel loop default(none) default(present) // error at 'default(p': only once
  LOOP
#pragma acc parallel loop device_type(nvidia) copy(s) // error at 'copy': cannot follow
  LOOP
#pragma acc parallel loop seq independent // error at 'independent': cannot be combined
  LOOP
#pragma acc parallel loop seq vector // error at 'vector': cannot be combined
  LOOP
#pragma acc parallel loop gang gang(dim:2) // error at 'gang(': only once
  LOOP
#pragma acc parallel loop gang(dim:4) // error at '4': 1, 2 or 3
  LOOP
#pragma acc kernels loop gang(dim:2) // error at 'gang': not allowed in 'kernels'
  LOOP
#pragma acc kernels num_gangs(2, 3) // error at '3': one number
  LOOP
#pragma acc parallel num_gangs(2, 3) reduction(+:s) // error at 'reduction': one dimension
  LOOP
#pragma acc parallel loop gang(dim:2) reduction(+:s) // error at 'reduction': dimension 2 or 3
  LOOP
#pragma acc parallel loop private(s) reduction(+:s) // error at 's)': already in
  LOOP
#pragma acc parallel loop collapse(0) // error at '0': at least 1
  LOOP
#pragma acc atomic read write // error at 'write': cannot be combined
  s = a[0];
#pragma acc set device_num(0) device_num(1) // error at 'device_num(1': only once
#pragma acc update self(s) device_type(nvidia) if(n) // error at 'if': cannot follow
}

void required(int n, float *a) {
#pragma acc enter data async // error at 'enter': needs 'copyin', 'create' or 'attach'
#pragma acc exit data finalize // error at 'exit': needs 'copyout', 'detach' or 'delete'
#pragma acc update if(n) // error at 'update': needs 'self', 'host' or 'device'
#pragma acc set if(n) // error at 'set': needs
#pragma acc host_data if(n) // error at 'host_data': needs 'use_device'
  LOOP
#pragma acc declare // error at 'declare': needs
}

#pragma acc routine gang seq // error at 'seq': cannot be combined
void two_levels(void);
#pragma acc routine seq device_type(nvidia) nohost // error at 'nohost': cannot follow
void late_clause(void);
