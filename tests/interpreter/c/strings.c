#define _GNU_SOURCE
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *shown(const char *text) { return text ? text : "-"; }
static int sign(int order) { return (order > 0) - (order < 0); }

int main(int argc, char **argv) {
  char line[] = ",,one, two;;three,", fields[] = "a::b:", pairs[] = "x=1 y=2", copy[16], *rest;
  for (char *word = strtok(line, ", ;"); word; word = strtok(NULL, ", ;")) printf("[%s]", word);
  printf("%s\n", shown(strtok(NULL, ",")));
  for (char *word = strtok_r(pairs, " ", &rest); word; word = strtok_r(NULL, " ", &rest))
    printf("[%s|%s]", word, rest);
  for (rest = fields; rest;) printf("<%s>", strsep(&rest, ":"));
  for (int n = 1; n < argc; n++) {
    char *word = argv[n];
    printf("\n%s %s %s %s", shown(strchr(word, 'l')), shown(strrchr(word, 'l')),
           shown(strpbrk(word, "ow")), shown(strcasestr(word, "LL")));
    printf(" %zu %zu %zu", strspn(word, "Hel"), strcspn(word, "or"), strchr(word, 0) - word);
    printf(" %d %d %d", sign(strcasecmp(word, "hello")), sign(strncasecmp(word, "WORD", 3)),
           sign(strcoll(word, "Hello")));
    printf(" %td", stpncpy(copy, word, 8) - copy);
    *(char *)mempcpy(copy, word, 2) = 0;
    printf(" %s", strncat(copy, word, 3));
  }
  for (int code = -1; code < 35; code++) puts(strerror(code));
  errno = ERANGE;
  perror("oops");
  perror(NULL);
  printf("%a %A %.1a %a %#.0a %012a %'d\n", 1.0, -0.1, 1.96875, 5e-324, 3.0, 0.0, 1234567);
}
