// A plain emulated program stops, and steps, at the user's own lines and at no others.
//
// REQUIRES: gdb
// RUN: %cc -acc=emulate -g %s -o %t
// RUN: sed -n 's|^ *// gdb> ||p' %s > %t.gdb
// RUN: gdb -nx -batch -iex 'set debuginfod enabled off' -x %t.gdb %t 2>&1 | FileCheck %s
// RUN: %cxx -acc=emulate -g %s -o %t
// RUN: gdb -nx -batch -iex 'set debuginfod enabled off' -x %t.gdb %t 2>&1 | FileCheck %s

#pragma acc routine seq
static double square(double x) {
  return x * x;
}

int main(void) {
  double a[8], sum = 0;
#pragma acc parallel loop copyout(a) reduction(+:sum)
  for (int i = 0; i < 8; ++i) {
    double half = i / 2.0;
    a[i] = square(half);
    sum += a[i];
  }
#pragma acc parallel loop gang num_gangs(2) vector_length(2) copy(a)
  for (int row = 0; row < 2; ++row) {
    double total = 0;
#pragma acc loop vector reduction(+:total)
    for (int column = 0; column < 4; ++column)
      total += a[row * 4 + column];
    a[row * 4] = total;
  }
  return __LINE__ != 31 || sum != 35;
}

// gdb> skip -rfunction ^acc2cuda::
// gdb> break gdb.c:19 if i == 3
// gdb> run
// CHECK-NOT: No symbol
// CHECK: Breakpoint 1{{.*}}main_line18{{.*}}gdb.c:19
// gdb> next
// gdb> print half
// CHECK: {{^}}20{{.*}}a[i] = square(half);
// CHECK-NEXT: = 1.5
// gdb> step
// gdb> backtrace 2
// CHECK-NEXT: square (x=1.5) at {{.*}}gdb.c:12
// CHECK: #1 {{.*}}main_line18{{.*}}gdb.c:20
// gdb> finish
// gdb> next
// gdb> next
// gdb> next
// CHECK: {{^}}21{{.*}}sum += a[i];
// CHECK-NEXT: {{^}}18{{.*}}for (int i
// CHECK-NEXT: {{^}}17{{.*}}#pragma acc parallel loop
//
// Across a barrier, where the emulator changes stacks.
// gdb> break gdb.c:28 if row == 1 && column == 2
// gdb> continue
// gdb> print acc2cuda::emulator::position.block[0]
// CHECK-NOT: No symbol
// CHECK: Breakpoint 2{{.*}}main_line24{{.*}}gdb.c:28
// CHECK: = 1{{$}}
// gdb> until 29
// gdb> print total
// CHECK: main_line24{{.*}}gdb.c:29
// CHECK: = 31.5
// gdb> continue
// CHECK: exited normally
