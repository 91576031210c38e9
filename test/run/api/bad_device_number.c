// ACC_DEVICE_NUM naming a device that is not there stops the program.
// env: ACC_DEVICE_NUM=4711
// fails-with: 4711
// no-kernel

int main(void) {
  int value = 0;
#pragma acc enter data copyin(value)
  return value;
}
