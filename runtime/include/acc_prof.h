/* The name that acc_callback.h had before OpenACC 3.2. */

#include "acc_callback.h"
