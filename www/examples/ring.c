_Noreturn void out_of_bounds(void);

int table[16];
static unsigned slots = 16;
static unsigned size = 16;

void resize(unsigned to) { size = to; }

int fixed(unsigned hash) {
  unsigned i = hash % slots;
  if (i >= 16) out_of_bounds();
  return table[i];
}

int growing(unsigned hash) {
  unsigned i = hash % size;
  if (i >= 16) out_of_bounds();
  return table[i];
}
