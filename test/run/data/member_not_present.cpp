// A kernel that follows a member whose data is not present stops, and the message names the member.
// fails-with: 'system.atoms->positions', whose data is not present
// not-under: compute-sanitizer
// env: ACC2CUDA_CHECK_IGNORE=pointer

class Atoms {
public:
  explicit Atoms(double *positions) : positions(positions) {}
  void move(int i) { positions[i] += 1; }

private:
  double *positions;
};

struct System {
  Atoms *atoms;
};

int main() {
  Atoms atoms(new double[100]());
  System system{&atoms};
#pragma acc parallel loop
  for (int i = 0; i < 100; i++)
    system.atoms->move(i);
  return 0;
}
