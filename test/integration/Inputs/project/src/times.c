/* A routine for another file. */

#pragma acc routine seq
int times(int value, int factor) { return value * factor; }
