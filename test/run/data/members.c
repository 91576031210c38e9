// Pointers in structs are attached to their device targets, counted, and restored on the host.

#include "../check.h"
#include <openacc.h>

enum { N = 50 };

struct field {
  int length;
  int *values;
};

struct model {
  struct field *heat;
};

/// The pointer that the device's copy of the struct holds.
static void *values_on_device(struct field *field) {
  struct field copy;
  acc_memcpy_from_device(&copy, acc_deviceptr(field), sizeof copy);
  return copy.values;
}

static void a_struct_and_its_array(void) {
  int values[N] = {0};
  struct field field = {N, values};
#pragma acc parallel loop copy(field, field.values[0:N])
  for (int i = 0; i < field.length; i++)
    field.values[i] += i;
  CHECK(field.values == values);
  CHECK_EACH(N, values[i] == i);
}

static void the_array_alone(void) {
  int values[N];
  struct field field = {N, values};
#pragma acc parallel loop copyout(field.values[0:N])
  for (int i = 0; i < N; i++)
    field.values[i] = -i;
  CHECK(field.values == values);
  CHECK_EACH(N, values[i] == -i);
}

static void two_levels(void) {
  int values[N];
  struct field heat = {N, values};
  struct model whole = {&heat}, *model = &whole;
#pragma acc enter data copyin(model[0:1], model->heat[0:1]) create(model->heat->values[0:N])
#pragma acc parallel loop present(model)
  for (int i = 0; i < N; i++)
    model->heat->values[i] = i + model->heat->length;
#pragma acc exit data copyout(model->heat->values[0:N])
#pragma acc exit data copyout(model->heat[0:1], model[0:1])
  CHECK(whole.heat == &heat && heat.values == values);
  CHECK_EACH(N, values[i] == i + N);
}

static void attachments_are_counted(void) {
  int values[N] = {0};
  struct field field = {N, values};
#pragma acc data copyin(field, values)
  {
    CHECK(values_on_device(&field) == values);
#pragma acc enter data attach(field.values)
#pragma acc data attach(field.values)
    CHECK(values_on_device(&field) == acc_deviceptr(values));
    CHECK(values_on_device(&field) == acc_deviceptr(values));
#pragma acc exit data detach(field.values)
    CHECK(values_on_device(&field) == values);

#pragma acc enter data attach(field.values)
#pragma acc enter data attach(field.values)
#pragma acc exit data detach(field.values) finalize
    CHECK(values_on_device(&field) == values);
  }
}

int main(void) {
  a_struct_and_its_array();
  the_array_alone();
  two_levels();
  attachments_are_counted();
  return verdict();
}
