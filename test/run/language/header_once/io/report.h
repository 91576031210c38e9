#pragma once
#include "../grid/cell.h"

inline bool holds(const Cell &cell, int value) { return cell.value == value; }
