/** The error and gamma functions, which JavaScript lacks. They are good to about 13 digits. */

const ROOT_PI = Math.sqrt(Math.PI);
/** Below this the series for `erf` is used, and above it the continued fraction for `erfc`. */
const CROSSOVER = 1.5;
const FRACTION_DEPTH = 200;

export function erf(x: number): number {
  if (!(Math.abs(x) < CROSSOVER)) return Math.sign(x) * (1 - erfc(Math.abs(x)));
  // 2/√π · e^(-x²) · Σ 2ⁿ x^(2n+1) / (1·3·…·(2n+1)), whose terms all have one sign.
  let sum = x;
  for (let [n, term] = [1, x]; Math.abs(term) > Number.EPSILON * Math.abs(sum); n++) {
    term *= (2 * x * x) / (2 * n + 1);
    sum += term;
  }
  return (2 / ROOT_PI) * Math.exp(-x * x) * sum;
}

export function erfc(x: number): number {
  if (x < CROSSOVER) return 1 - erf(x);
  // Laplace's continued fraction, evaluated from the inside out.
  let tail = x;
  for (let n = FRACTION_DEPTH; n > 0; n--) tail = x + n / 2 / tail;
  return Math.exp(-x * x) / (ROOT_PI * tail);
}

/** Stirling's series is used from here on. */
const LARGE = 20;
const STIRLING_TERMS = [1 / 12, -1 / 360, 1 / 1260, -1 / 1680, 1 / 1188];
/** The gamma function of anything larger is not a double. */
const MAX_GAMMA_ARGUMENT = 172;

function stirlingCorrection(x: number): number {
  return STIRLING_TERMS.reduce((sum, term, n) => sum + term / x ** (2 * n + 1), 0);
}

const sinOfPiTimes = (x: number): number => Math.sin(Math.PI * (x % 2));

export function gamma(x: number): number {
  if (x === 0) return 1 / x;
  if (x < 0) return Number.isInteger(x) ? Number.NaN : Math.PI / (sinOfPiTimes(x) * gamma(1 - x));
  if (x > MAX_GAMMA_ARGUMENT) return Infinity;
  if (Number.isInteger(x)) {
    let factorial = 1n;
    for (let n = 2n; n < x; n++) factorial *= n;
    return Number(factorial);
  }
  if (x < LARGE) return gamma(x + 1) / x;
  const root = x ** (x / 2 - 0.25);
  return Math.sqrt(2 * Math.PI) * root * Math.exp(-x) * root * Math.exp(stirlingCorrection(x));
}

export function logGamma(x: number): number {
  if (Math.abs(x) === Infinity || (x <= 0 && Number.isInteger(x))) return Infinity;
  if (x < 0) return Math.log(Math.PI / Math.abs(sinOfPiTimes(x))) - logGamma(1 - x);
  if (x < LARGE) return Math.log(gamma(x));
  return (x - 0.5) * Math.log(x) - x + Math.log(2 * Math.PI) / 2 + stirlingCorrection(x);
}
