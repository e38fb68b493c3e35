_Noreturn void out_of_bounds(void);

int sum(const int *a, unsigned n) {
  int total = 0;
  for (unsigned i = n; i > 0; i--) {
    if (i - 1 >= n) out_of_bounds();
    total += a[i - 1];
  }
  return total;
}

int pick(const int *a, unsigned n, unsigned k) {
  if (k >= n) out_of_bounds();
  return a[k];
}
