// INPUT: 3 10 -20 0x1f\n2.5, word and the rest\n12:34\nshort\na longer line\nby getline\nxyz 7
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static int scan(const char *text, const char *format, ...) {
  va_list list;
  va_start(list, format);
  int count = vsscanf(text, format, list);
  va_end(list);
  return count;
}

int main(void) {
  int count, value, hour, minute;
  char word[8], rest[32], *line = NULL;
  size_t room = 0;
  double real;
  scanf("%d", &count);
  while (count-- && scanf("%i", &value) == 1) printf("%d ", value);
  printf("%d ", scanf("%lf,%7s %[^\n]", &real, word, rest));
  printf("%g %s %s\n", real, word, rest);
  printf("%d ", fscanf(stdin, "%d:%d%*c", &hour, &minute));
  for (int n = 0; n < 3; n++) printf("[%s]", fgets(word, sizeof word, stdin));
  printf("%zd ", getline(&line, &room, stdin));
  printf("%s %zu %d\n", line, room, scanf("%d", &value));
  ungetc('w', stdin);
  printf("%zu %d ", fread(rest, 2, 2, stdin), feof(stdin));
  for (int c; (c = getchar()) != EOF;) putchar(c);
  printf(" %.4s %d %d %p\n", rest, !!feof(stdin), scanf("%d", &value), fgets(word, 8, stdin));
  free(line);

  const char *texts[] = {"", " ", "-", "12 34", "0x1g", "089", "1e+x", "1.5.2", "infx", "%7", "a-]b", "99999999999"};
  for (unsigned n = 0; n < sizeof texts / sizeof *texts; n++) {
    int a = -1, b = -1, at = -1;
    unsigned char small = 0;
    long wide = -1;
    float x = -1;
    char set[8] = "", two[3] = "";
    printf("%d ", scan(texts[n], "%i%n %1d", &a, &at, &b));
    printf("%d %d %d | ", a, at, b);
    printf("%d ", sscanf(texts[n], "%f%n", &x, &at));
    printf("%g %d | ", x, at);
    printf("%d ", sscanf(texts[n], "%7[]a-c-]", set));
    printf("%d ", sscanf(texts[n], "%2c", two));
    printf("%d ", sscanf(texts[n], "%%%hhu", &small));
    printf("%d ", sscanf(texts[n], "%*d%lx", &wide));
    printf("%s %s %d %ld\n", set, two, small, wide);
  }
}
