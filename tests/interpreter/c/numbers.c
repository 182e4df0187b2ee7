#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static const char *texts[] = {
    " -12.5e2x", "0x1.8p1", "0x",  ".5",  ".",    "1e",   "1e+", "infinit", "-INFINITY", "nan(1)z",
    "1e999",     "1e-999",  "-1",  "077", "1e39", "0.1",  "",    "+",       "4e-320",
    "18446744073709551616", "-9223372036854775809", "2.2250738585072014e-308"};
static volatile double values[] = {0, -0.0, 0.3, -0.5, 1, 2.5, -3.5, 5, 27, 1e-300, 800, INFINITY};

#define COUNT(array) (sizeof array / sizeof *array)
// The sign of a NaN is the processor's choice.
static void show(double x) {
  isnan(x) ? printf(" nan") : printf(" %.11g", x);
}

int main(void) {
  for (unsigned n = 0; n < COUNT(texts); n++) {
    char *end;
    errno = 0;
    double x = strtod(texts[n], &end);
    printf("%.17g '%s' %d", x, end, errno);
    printf(" %.9g %.20Lg %g", strtof(texts[n], 0), strtold(texts[n], 0), atof(texts[n]));
    errno = 0;
    unsigned long u = strtoul(texts[n], &end, 0);
    printf(" %lu '%s' %d %ld\n", u, end, errno, atol(texts[n]));
  }
  double (*unary[])(double) = {sqrt,  cbrt, exp,  exp2,   expm1,  log,  log10, log2,  log1p,
                               sin,   acos, tanh, asinh,  acosh,  atanh, erf,  erfc,  tgamma,
                               lgamma, logb, rint, round, trunc, ceil};
  double (*binary[])(double, double) = {pow, hypot, fmod, remainder, fdim, atan2, fmax, nextafter};
  for (unsigned n = 0; n < COUNT(values); n++) {
    double x = values[n], whole;
    int twos;
    for (unsigned f = 0; f < COUNT(unary); f++) show(unary[f](x));
    for (unsigned f = 0; f < COUNT(binary); f++) show(binary[f](x, 2));
    show(frexp(x, &twos)), show(modf(x, &whole)), show(whole), show(ldexp(x, -3));
    show(fma(x, 2, 1)), show(cbrtf(x)), show(hypotf(x, 4));
    printf(" %d %ld %ld %d", twos, lround(x), lrint(x), ilogb(x));
    for (unsigned f = 0; f < 6; f++) {
      errno = 0;
      unary[f](x);
      printf(" %d", errno);
    }
    puts("");
  }
  div_t d = div(-7, values[5]);
  ldiv_t l = ldiv(1L << 40, -values[7]);
  printf("%d %d %ld %ld\n", d.quot, d.rem, l.quot, l.rem);

  printf("%d\n", rand());
  unsigned seeds[] = {0, 42, 3000000000u};
  for (unsigned n = 0; n < COUNT(seeds); n++) {
    srand(seeds[n]), srand48(seeds[n]);
    for (int count = 0; count < 40; count++) printf("%d ", rand());
    printf("%.17g ", drand48());
    printf("%ld\n", lrand48());
  }
}
