// Asking about devices, choosing one, and starting and stopping it, by routine and by directive.

#include "../check.h"
#include <openacc.h>
#include <string.h>

#if _OPENACC < 202211
#error "OpenACC 3.3 is 202211"
#endif

static int runs_on_host(void) {
  int on_host = -1;
#pragma acc serial copyout(on_host)
  on_host = acc_on_device(acc_device_host);
  return on_host;
}

static void properties(void) {
  const acc_device_t type = acc_device_nvidia;
  CHECK(acc_get_device_type() == type && acc_get_device_num(type) == 0);
  CHECK(acc_get_num_devices(type) >= 1 && acc_get_num_devices(acc_device_host) == 1);
  CHECK(acc_get_num_devices(acc_device_not_host) == acc_get_num_devices(type));
  const size_t available = acc_get_property(0, type, acc_property_free_memory);
  CHECK(available > 0 && available <= acc_get_property(0, type, acc_property_memory));
  CHECK(strlen(acc_get_property_string(0, type, acc_property_name)) > 0);
  CHECK(acc_get_property(1000, type, acc_property_memory) == 0);
  CHECK(acc_get_property_string(1000, type, acc_property_name) == NULL);
}

static void choosing_the_host(int no) {
  acc_set_device_type(acc_device_host);
  CHECK(acc_get_device_type() == acc_device_host && runs_on_host());
  acc_set_device_num(0, acc_device_nvidia);
  CHECK(!runs_on_host());
#pragma acc set device_type(host) if(no)
  CHECK(!runs_on_host());
#pragma acc set device_type(host)
  CHECK(runs_on_host());
#pragma acc set device_type(nvidia) device_num(0)
  CHECK(!runs_on_host());
}

static void shutting_down_forgets_data(int no) {
  static int value;
  acc_init(acc_device_nvidia);
  acc_create(&value, sizeof value);
  acc_shutdown(acc_device_nvidia);
  acc_init_device(0, acc_device_nvidia);
  CHECK(!acc_is_present(&value, sizeof value) && !runs_on_host());

  acc_create(&value, sizeof value);
  acc_shutdown_device(0, acc_device_nvidia);
#pragma acc init
  CHECK(!acc_is_present(&value, sizeof value) && !runs_on_host());

  acc_create(&value, sizeof value);
#pragma acc shutdown if(no)
  CHECK(acc_is_present(&value, sizeof value));
#pragma acc shutdown device_type(nvidia) device_num(0)
#pragma acc init device_type(nvidia) device_num(0) if(!no)
  CHECK(!acc_is_present(&value, sizeof value) && !runs_on_host());
}

int main(void) {
  properties();
  choosing_the_host(0);
  shutting_down_forgets_data(0);
  return verdict();
}
