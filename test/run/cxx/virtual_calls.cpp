// Virtual calls work on objects of either side's making, and the objects can cross over.
#include "../check.h"

#include <memory>
#include <new>
#include <vector>

struct Shape {
  Shape() = default;
  Shape(const Shape &) = default;
  Shape &operator=(const Shape &) = default;
  virtual ~Shape() = default;
  virtual double area() const = 0;
};

struct Square : Shape {
  explicit Square(double side) : side(side) {}
  double area() const override { return side * side; }
  double side;
};

struct Tagged {
  virtual int tag() const { return -1; }
  int spare = 0;
};

/// Its Shape is not its first base, and it owns more memory.
struct Steps : Tagged, Shape {
  explicit Steps(int count) : heights(count, 2.0) {}
  int tag() const override { return 4; }
  double area() const override { return heights.back() * static_cast<double>(heights.size()); }
  std::vector<double> heights;
};

/// No region calls it, so it does not matter that none could.
struct Asked : Shape {
  double area() const override { return getchar(); }
};

static double area_on_device(const Shape &shape) {
  double area = 0;
#pragma acc serial copyout(area)
  area = shape.area();
  return area;
}

static void made_on_host() {
  CHECK(area_on_device(Square(3)) == 9);
  CHECK(area_on_device(Steps(5)) == 10);

  std::vector<std::unique_ptr<Shape>> shapes;
  for (int i = 0; i < 10; i++)
    shapes.emplace_back(i % 2 != 0 ? static_cast<Shape *>(new Square(i)) : new Steps(i + 1));
  double areas[10];
#pragma acc parallel loop copyout(areas)
  for (int i = 0; i < 10; i++)
    areas[i] = shapes[i]->area();
  CHECK_EACH(10, areas[i] == shapes[i]->area());
}

static void made_on_device() {
  double areas[20];
#pragma acc parallel loop copyout(areas)
  for (int i = 0; i < 20; i++) {
    const Shape *shape = i % 2 != 0 ? static_cast<Shape *>(new Square(i)) : new Steps(i + 1);
    const Steps *steps = dynamic_cast<const Steps *>(shape);
    areas[i] = shape->area() + (steps != nullptr ? steps->tag() : 0);
    delete shape;
  }
  CHECK_EACH(20, areas[i] == (i % 2 != 0 ? i * i : 2 * (i + 1) + 4));
}

static void brought_to_host() {
  alignas(Square) char room[sizeof(Square)];
#pragma acc serial copyout(room)
  new (room) Square(6);
  const Shape *const volatile shape = reinterpret_cast<Square *>(room);
  CHECK(shape->area() == 36);
}

int main() {
  made_on_host();
  made_on_device();
  brought_to_host();
  CHECK(std::unique_ptr<Shape>(new Asked) != nullptr);
  return verdict();
}
