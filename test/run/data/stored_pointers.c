// Pointers in structs and tables get device addresses, and the host gets its own back.

#include "../check.h"
#include <openacc.h>
#include <stdlib.h>

enum { N = 300 };

struct field {
  int *values;
  int *optional;
};

struct model {
  int length;
  struct field *field;
};

static int *value_at(const struct model *model, int i) { return &model->field->values[i]; }

static void a_chain_with_only_its_end_present(void) {
  static int values[N], elsewhere[N];
  struct field field = {values, elsewhere};
  struct model whole = {N, &field}, *model = &whole;
  acc_copyin(values, sizeof values);
#pragma acc parallel loop
  for (int i = 0; i < N; i++)
    *value_at(model, i) = model->length < 0 ? model->field->optional[i] : i;
#pragma acc parallel loop firstprivate(field)
  for (int i = 0; i < N; i++)
    field.values[i] += 1;
  acc_copyout(values, sizeof values);
  CHECK_EACH(N, values[i] == i + 1);
  CHECK(whole.field == &field && field.values == values && field.optional == elsewhere);
}

static void store(void *context, int i) { ((struct field *)context)->values[i] = i; }

static void an_untyped_context_and_a_table_in_no_clause(void) {
  static int values[N];
  struct field field = {values, 0};
  void *context = &field;
  int *halves[2] = {values, values + N / 2}, **rows = halves;
#pragma acc data copyout(values) copyin(field)
  {
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
      store(context, i);
#pragma acc parallel loop collapse(2)
    for (int row = 0; row < 2; row++)
      for (int i = 0; i < N / 2; i++)
        rows[row][i] += 1;
  }
  CHECK_EACH(N, values[i] == i + 1);
}

static void a_table_whose_rows_come_and_go(void) {
  static int one[N], two[N];
  struct field *fields = malloc(N * sizeof *fields);
  FILL(fields, N, (struct field){&one[i], 0});
#pragma acc data copyin(fields[0:N])
  for (int turn = 1; turn <= 3; turn++) {
    if (turn == 3) {
      FILL(fields, N, (struct field){&two[i], 0});
#pragma acc update device(fields[0:N])
    }
#pragma acc data copy(one, two)
    for (int again = 0; again < 2; again++) {
#pragma acc parallel loop
      for (int i = 0; i < N; i++)
        fields[i].values[0] += turn;
    }
  }
  CHECK_EACH(N, one[i] == 6 && two[i] == 6);
  free(fields);
}

static void pointers_that_the_device_has_set(void) {
  int on_host[N] = {0}, result[N];
  int *on_device = acc_malloc(sizeof on_host);
  struct field field = {on_host, 0};
#pragma acc data copyin(field)
  {
    acc_memcpy_to_device(acc_deviceptr(&field.values), &on_device, sizeof on_device);
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
      field.values[i] = i;
  }
  acc_memcpy_from_device(result, on_device, sizeof result);
  CHECK_EACH(N, result[i] == i && on_host[i] == 0);
  acc_free(on_device);
}

static void pointers_that_are_only_copied(void) {
  static int values[N];
  static struct field from[N], to[N];
  FILL(from, N, (struct field){&values[i], 0});
#pragma acc parallel loop copyin(values)
  for (int i = 0; i < N; i++)
    to[N - 1 - i].values = from[i].values;
  CHECK_EACH(N, to[N - 1 - i].values == &values[i]);
}

struct node {
  int value;
  struct node *next;
};

static void a_list_that_the_device_reverses(void) {
  struct node nodes[3] = {{1, &nodes[1]}, {2, &nodes[2]}, {3, 0}};
  struct node *first = nodes;
#pragma acc serial
  {
    struct node *before = 0;
    for (struct node *node = first, *after; node; before = node, node = after) {
      after = node->next;
      node->next = before;
      node->value *= 10;
    }
  }
  CHECK(nodes[2].next == &nodes[1] && nodes[1].next == &nodes[0] && !nodes[0].next);
  CHECK_EACH(3, nodes[i].value == 10 * (i + 1));
}

int main(void) {
  a_chain_with_only_its_end_present();
  an_untyped_context_and_a_table_in_no_clause();
  a_table_whose_rows_come_and_go();
  pointers_that_the_device_has_set();
  pointers_that_are_only_copied();
  a_list_that_the_device_reverses();
  return verdict();
}
