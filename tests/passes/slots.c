/* Variables in the shapes that decide where phis go. */
int external(int *);
struct pair { int a, b; };

int loops(int n) {
  int sum = 0;
  for (int i = 0; i < n; i++)
    for (int j = i; j; j /= 2) {
      if (j == 7) continue;
      if (j == 9) break;
      sum += j;
    }
  return sum;
}

int partly_set(int c, int v) {
  int from_constant, from_argument, from_sum, never;
  if (c) { from_constant = 3; from_argument = v; from_sum = v + 1; }
  return from_constant + from_argument + from_sum + never;
}

int irreducible(int c) {
  int x = 1;
  if (c) goto second;
first:
  x += 2;
second:
  if (x < 50) goto first;
  return x;
}

double cases(int c, double d) {
  switch (c) {
  case 0: case 1: case 2: break;
  case 3: d = 1; /* falls through */
  case 4: d *= 2; break;
  default: return 0;
  }
  return d;
}

int through_pointers(int c) {
  int x = 1, *p = &x, **q = &p;
  if (c) **q = 2;
  return x;
}

int staying(int c) {
  int escapes = c, array[2] = {c, c};
  volatile int shared = c;
  struct pair pair = {c, 1};
  return external(&escapes) + array[c] + shared + pair.b;
}

int dead_code(int c) {
  int x = c;
  goto end;
unused:
  x += 1;
end:
  if (c) x = x;
  return x;
}
