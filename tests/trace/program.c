/* Something for most of -O2 to do: calls, a cycle of them, and loops to nest, hoist and delete. */
struct point {
  int x, y;
};
int weights[8];

static int square(int x) { return x * x; }

static int is_odd(int n);
static int is_even(int n) { return n == 0 ? 1 : is_odd(n - 1); }
static int is_odd(int n) { return n == 0 ? 0 : is_even(n - 1); }

int triangle(int n) {
  int total = 0;
  for (int i = 0; i < n; i++) total += i;
  return total;
}

int weigh(struct point *points, int n, int k) {
  int total = 0;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) total += square(points[i].x) + k * 3 + weights[j & 7];
  return total + is_even(n);
}
