#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

struct entry { int key; const char *name; };

static int by_key(const void *a, const void *b) {
  const struct entry *x = a, *y = b;
  printf("%d?%d ", x->key, y->key);
  return x->key - y->key;
}

static void last(void) { puts("last"); }
static void first(void) { puts("first"), atexit(last); }
__attribute__((constructor)) static void before(void) { puts("before"); }
__attribute__((destructor)) static void after(void) { puts("after"); }

int main(void) {
  struct entry entries[] = {{3, "c"}, {1, "a"}, {3, "d"}, {9, "f"}, {1, "b"}, {5, "e"}, {0, "z"}};
  qsort(entries, 7, sizeof *entries, by_key);
  for (int n = 0; n < 7; n++) printf("%s", entries[n].name);
  for (struct entry key = {4}; key.key < 6; key.key++) {
    struct entry *found = bsearch(&key, entries, 7, sizeof key, by_key);
    puts(found ? found->name : "none");
  }
  char words[][6] = {"pear", "fig", "apple"};
  qsort(words, 3, sizeof *words, (int (*)(const void *, const void *))strcmp);
  assert(strcmp(words[0], "apple") == 0);

  char text[80];
  time_t leap = 951825599;
  strftime(text, sizeof text, "%A %B %e %F %T %j %I%p %x %%", gmtime(&leap));
  printf("%s %s%g\n", text, asctime(gmtime(&leap)), difftime(leap, 9));
  atexit(first);
  exit(7);
}
