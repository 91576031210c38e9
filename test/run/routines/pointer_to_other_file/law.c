// It defines the routine, and takes its address.
#pragma acc routine seq
double halved(double x) { return x / 2; }

double (*chosen(void))(double) { return halved; }
