// A recursion that is too deep ends with the name of the variable that helps.
// targets: gpu
// no-kernel
// env: NV_ACC_CUDA_STACKSIZE=2KB
// fails-with: stack of 2048 bytes; NV_ACC_CUDA_STACKSIZE

#pragma acc routine seq
static unsigned descend(const unsigned *above, int depth) {
  const unsigned mine[2] = {above[0] + 1, above[1] * 3};
  return depth == 0 ? mine[0] : mine[descend(mine, depth - 1) % 2] + 1;
}

int main(int count, char **words) {
  (void)words;
  unsigned result[2] = {1, 2};
#pragma acc serial copy(result)
  result[0] = descend(result, 5000 * count);
  return 0;
}
