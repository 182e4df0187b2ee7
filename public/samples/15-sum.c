// C: a loop becomes a formula
// Point at a line to see its instructions, at any
// step. Find indvars in the list of passes. The
// Run tab runs main, before and after.

#include <stdio.h>

int triangle(int n) {
  int total = 0;
  for (int i = 0; i < n; i++)
    total += i;
  return total;
}

int main(void) {
  printf("%d\n", triangle(100));
  return 0;
}
