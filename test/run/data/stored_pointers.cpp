// Pointers in objects get device addresses whatever their access, template or nesting.

#include "../check.h"

#include <array>
#include <openacc.h>
#include <utility>
#include <vector>

namespace {

constexpr int N = 40;

template <class T> class View {
public:
  explicit View(T *first) : first(first) {}
  T &operator()(int i) const { return first[i]; }

private:
  int unused = 0;
  T *first;
};

/// As large as a View, with its pointer elsewhere.
struct Reversed {
  int *last;
  long unused;
  int &operator()(int i) const { return *(last - i); }
};

struct Counted : View<int> {
  using View::View;
  long count = 0;
};

template <class Grid> void fill(Grid &grid, int start) {
#pragma acc parallel loop
  for (int i = 0; i < N; i++)
    grid(i) = start + i;
}

template <class Body> void forall(int count, Body body) {
#pragma acc parallel loop
  for (int i = 0; i < count; i++)
    body(i);
}

/// The host's copy changes only when it is fetched, so a kernel that took a host address shows.
struct Present {
  int values[N] = {};
  Present() {
#pragma acc enter data copyin(values)
  }
  ~Present() {
#pragma acc exit data delete(values)
  }
  bool counts_from(int start, int step = 1) {
#pragma acc update self(values)
    for (int i = 0; i < N; i++)
      if (values[i] != start + (step * i))
        return false;
    return true;
  }
};

void private_members_in_templates() {
  Present data;
  View<int> view(data.values);
  fill(view, 1);
  CHECK(data.counts_from(1));
  Reversed reversed{data.values + N - 1, 0};
  fill(reversed, 0);
  CHECK(data.counts_from(N - 1, -1));
  Counted counted(data.values);
  fill(counted, 3);
  CHECK(data.counts_from(3));
#pragma acc parallel loop firstprivate(view)
  for (int i = 0; i < N; i++)
    view(i) = 4 + i;
  CHECK(data.counts_from(4));
}

void in_closures() {
  Present one;
  Present two;
  int *both[2] = {one.values, two.values};
  forall(N, [=](int i) { both[i % 2][i] = both[1 - (i % 2)][i] = i; });
  CHECK(one.counts_from(0) && two.counts_from(0));
  forall(N, [&](int i) { both[1][i] = 1 + both[0][i]; });
  CHECK(two.counts_from(1));
  const std::array<View<int>, 2> views = {View<int>(one.values), View<int>(two.values)};
  forall(N, [=](int i) { views[0](i) = 1 + views[1](i); });
  CHECK(one.counts_from(2));
  const std::pair<int *, int *> pair(one.values, two.values);
  forall(N, [=](int i) { pair.second[i] = 1 + pair.first[i]; });
  CHECK(two.counts_from(3));
  int *__restrict alone = one.values;
  forall(N, [&](int i) { alone[i] = 7 + i; });
  CHECK(one.counts_from(7));
}

struct Settings {
  int step;
};

struct Solver {
  const Settings &settings;
  int &calls;
  View<int> *view;

  void run() {
#pragma acc parallel loop
    for (int i = 0; i < N; i++) {
      (*view)(i) = settings.step * i;
#pragma acc atomic
      calls++;
    }
  }
};

void references_and_chains() {
  Present data;
  const Settings settings = {3};
  int calls = 0;
  View<int> view(data.values);
  Solver solver{settings, calls, &view};
  solver.run();
  CHECK(data.counts_from(0, 3) && calls == N);
}

void vectors_of_vectors() {
  std::vector<std::vector<int>> rows(N, std::vector<int>(3, 1));
#pragma acc parallel loop
  for (int i = 0; i < N; i++)
    rows[i][2] = i + rows[i][0];
  CHECK_EACH(N, rows[i][2] == i + 1);
}

class Swapper {
public:
  Swapper(int *now, int *next) : now(now), next(next) {}
  void swap() { std::swap(now, next); }
  void step(int i) { next[i] = now[i] + 1; }

private:
  int *now;
  int *next;
};

void a_present_object_on_two_queues() {
  Present one;
  Present two;
  Swapper swapper(one.values, two.values);
#pragma acc data copyin(swapper)
  for (int turn = 0; turn < 4; turn++) {
    for (int queue = 0; queue < 2; queue++) {
#pragma acc parallel loop async(queue)
      for (int i = queue; i < N; i += 2)
        swapper.step(i);
    }
#pragma acc wait
    swapper.swap();
  }
  CHECK(one.counts_from(4, 0) && two.counts_from(3, 0));
}

void swapped_while_a_kernel_is_queued() {
  Present one;
  Present two;
  Present three;
  Swapper swapper(one.values, two.values);
#pragma acc data copyin(swapper)
  {
#pragma acc parallel loop async(1)
    for (int i = 0; i < N; i++)
      swapper.step(i);
    swapper = Swapper(one.values, three.values);
#pragma acc parallel loop async(2)
    for (int i = 0; i < N; i++)
      swapper.step(i);
#pragma acc wait(2)
#pragma acc wait
  }
  CHECK(two.counts_from(1, 0) && three.counts_from(1, 0));
}

template <class T> struct Base {
  T *data;
};

template <class T> struct Derived : Base<T> {
  void run() {
#pragma acc parallel loop copy(Base<T>::data[0:N])
    for (int i = 0; i < N; i++)
      Base<T>::data[i] = i;
  }
};

template <class Sequence> void count_in(Sequence &sequence) {
#pragma acc parallel loop
  for (int i = 0; i < N; i++)
    sequence[i] = i;
}

void one_text_for_many_types() {
  std::vector<int> vector(N);
  std::array<int, N> array = {};
  int plain[2][N] = {};
  int *pointer = plain[0];
  count_in(vector);
  count_in(array);
  count_in(pointer);
  Derived<int> derived;
  derived.data = plain[1];
  derived.run();
  CHECK_EACH(N, vector[i] == i && array[i] == i && plain[0][i] == i && plain[1][i] == i);
}

} // namespace

int main() {
  private_members_in_templates();
  in_closures();
  references_and_chains();
  vectors_of_vectors();
  a_present_object_on_two_queues();
  swapped_while_a_kernel_is_queued();
  one_text_for_many_types();
  return verdict();
}
