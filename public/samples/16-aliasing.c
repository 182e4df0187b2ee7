// C: what restrict allows
// *scale is loaded in each iteration, since a
// store may change it. Write "restrict" before
// its name, and licm moves the load out.

void multiply(int *items, int count, const int *scale) {
  for (int i = 0; i < count; i++)
    items[i] *= *scale;
}
