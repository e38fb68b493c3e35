#include <stdlib.h>
struct config { int verbose; unsigned buckets; };
static struct config cfg = { 0, 64 };
static int debug = 0;
static unsigned shift = 4;
extern void logit(int);
void set_shift(unsigned s) { shift = s; }
static unsigned slot(unsigned h, unsigned n) { return h % n; }
unsigned lookup(unsigned *t, unsigned h) {
  if (debug) logit(1);
  if (cfg.verbose) logit(2);
  unsigned i = slot(h, cfg.buckets);
  return t[i] / shift;
}
int sum(int *a) {
  int s = 0;
  for (int i = 0; i < 100; i++) { if (i >= 100) abort(); s += a[i]; }
  return s;
}
