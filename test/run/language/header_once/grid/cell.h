#pragma once

struct Cell {
  int value;
  void set(int to) { value = to; }
};
