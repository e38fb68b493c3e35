// Compiled by clang in the tests, for debug info, comdats, exceptions and optimized code.
namespace shapes {
enum class Kind : long long { Round = -1, Square = 1LL << 40 };

struct Shape {
  virtual ~Shape() {}
  virtual double area() const = 0;
  Kind kind : 48;
};

template <int Sides> struct Polygon : Shape {
  double lengths[Sides];
  double area() const override {
    double sum = 0;
    for (int i = 0; i < Sides; i++) sum += lengths[i] * i;
    return sum;
  }
};
} // namespace shapes

void report(const char *, const shapes::Shape &);

int measure(int limit) {
  using namespace shapes;
  static int calls;
  Polygon<3> triangle{};
retry:
  try {
    report("triangle", triangle);
  } catch (int code) {
    if (code < limit) goto retry;
  }
  return ++calls + limit;
}
