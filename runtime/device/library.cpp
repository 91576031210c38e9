// The parts of the C and C++ libraries that Clang's device code may call, and that no header
// defines. The translator compiles this beside each such file, and links what is used.
//
// It is C++ for the host, like the file itself, and includes no system header.

#include "cxx_abi.h"
#include "long_double.h"
#include "strings.h"
