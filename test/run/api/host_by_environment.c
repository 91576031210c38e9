// ACC_DEVICE_TYPE=host runs regions on the host, where there is one memory.
// env: ACC_DEVICE_TYPE=host
// no-kernel

#include "../check.h"
#include <openacc.h>

int main(void) {
  int on_host[10] = {0};
#pragma acc parallel loop copyin(on_host)
  for (int i = 0; i < 10; i++)
    on_host[i] = acc_on_device(acc_device_host);
  CHECK_EACH(10, on_host[i] == 1);
  CHECK(acc_get_device_type() == acc_device_host && acc_deviceptr(on_host) == on_host);
  return verdict();
}
