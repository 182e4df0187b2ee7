#include <ctype.h>
#include <stdio.h>

int main(void) {
  int (*tests[])(int) = {isalnum, isalpha, isblank, iscntrl, isdigit, isgraph,
                         islower, isprint, ispunct, isspace, isupper, isxdigit};
  for (int c = -128; c < 256; c++) {
    printf("%d: %d %d %d %d %d |", c, toupper(c), tolower(c), isalpha(c), isspace(c), ispunct(c));
    for (int n = 0; n < 12; n++) printf(" %x", tests[n](c));
    printf(" %d %d\n", isascii(c), toascii(c));
  }
}
