// Routine directives that contradict each other, or the calls.
// RUN: %S/Inputs/expect %acc2cuda %s %t.cu

#pragma acc routine(missing) seq // error at 'missing': no function named

#pragma acc routine seq // error at '#pragma': just before a function
int variable;

#pragma acc routine seq
void two_levels(void);
#pragma acc routine(two_levels) vector // error at '#pragma': another level

void first(void), second(void);
#pragma acc routine seq bind(first)
void two_names(void);
#pragma acc routine(two_names) seq bind(second) // error at 'bind': already bound to 'first'

#pragma acc routine seq bind(two_names) // error at 'bind': has a bind clause itself
void chained(void);

#pragma acc routine seq nohost
int device_only(void) { return 1; }

int on_host(void) { return device_only(); } // error at 'device_only': nohost

#pragma acc routine vector
void by_lanes(void);

#pragma acc routine seq
void in_order(void) { by_lanes(); } // error at 'by_lanes': is a vector routine
