extern void boom(void);
static inline int get(const int *a, unsigned n, unsigned i) { if (i >= n) boom(); return a[i]; }
int total(const int *a, unsigned n) { int s = 0; for (unsigned i = 0; i < n; i++) s += get(a, n, i); return s; }
int twice(int *p) { *p = 5; if (*p != 5) boom(); return 0; }
int same(int x) { if (x - x) boom(); return 0; }
int even(unsigned x) { if ((x * 2) & 1) boom(); return 0; }
