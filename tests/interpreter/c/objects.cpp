#include <cstdio>
#include <new>

struct Shape {
  const char *name;
  Shape(const char *name) : name(name) { std::printf("+%s ", name); }
  virtual ~Shape() { std::printf("-%s ", name); }
  virtual int sides() const = 0;
};
struct Square : Shape {
  using Shape::Shape;
  int sides() const override { return 4; }
};
struct alignas(128) Wide { char byte; };

Square global("global");

int once() {
  static Square local("local");
  return local.sides();
}

int main() {
  Shape *shape = new Square("heap");
  int *numbers = new (std::nothrow) int[3]{1, 2, 3};
  Wide *wide = new Wide[2]();
  int sum = shape->sides() + once() + once() + numbers[2] + wide[1].byte;
  delete shape;
  delete[] numbers;
  delete[] wide;
  return sum;
}
