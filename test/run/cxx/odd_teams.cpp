// Teams whose size is no power of two, and whose members learn their ranks in a constructor.
#include "../check.h"

#include <openacc.h>

struct Member {
  Member() : rank(__pgi_vectoridx()) {}
  int rank;
};

int main() {
  constexpr int Teams = 11;
  const int sizes[] = {4, 13, 48, 100};
  for (const int size : sizes) {
    int seen[Teams][100] = {};
    int total = 0;
#pragma acc parallel loop gang vector num_gangs(Teams) vector_length(size) copy(seen, total)
    for (int i = 0; i < Teams * size; i++) {
      const Member member;
      seen[i / size][member.rank]++;
#pragma acc atomic
      total += member.rank;
    }
    CHECK_EACH(Teams * size, seen[i / size][i % size] == 1);
    CHECK(total == Teams * size * (size - 1) / 2);
  }
  return verdict();
}
