// The same holds in C++, whose device code shares its declarations with the host.
// flags: -O3

#include "restrict.c" // NOLINT(bugprone-suspicious-include)
