#pragma once

#include <stdint.h>

static inline uint32_t rotate(uint32_t bits, int by) { return bits << by | bits >> (32 - by); }
