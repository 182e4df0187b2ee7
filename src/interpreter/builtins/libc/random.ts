/** Random numbers, in the sequences that glibc gives. */
import { finite } from '../../../core/numeric/float';
import { toSigned, wrap } from '../../../core/numeric/integer';
import { perRun, type LibraryCall, type Row } from './call';

const [LONG_LAG, SHORT_LAG] = [31, 3];
const DISCARDED = 10 * LONG_LAG;

/** `rand` is a lagged Fibonacci generator: each number is the sum of the 31st and the 3rd before it. */
class LaggedFibonacci {
  private readonly recent = new Uint32Array(LONG_LAG);
  /** Where the oldest is. */
  private at = 0;

  constructor() {
    this.seed(1n);
  }

  seed(seed: bigint): void {
    const modulus = 2 ** 31 - 1;
    let value = Number(toSigned(wrap(seed, 32), 32)) || 1;
    for (let at = 0; at < LONG_LAG; at++) {
      this.recent[at] = value;
      value = (((16807 * value) % modulus) + modulus) % modulus;
    }
    this.at = SHORT_LAG;
    for (let count = 0; count < DISCARDED; count++) this.next();
  }

  next(): number {
    const { recent, at } = this;
    recent[at] += recent[(at + LONG_LAG - SHORT_LAG) % LONG_LAG];
    this.at = (at + 1) % LONG_LAG;
    return recent[at] >>> 1;
  }
}

const generatorOf = perRun(() => new LaggedFibonacci());
const congruentialOf = perRun(() => ({ state: 0n }));

/** The linear congruential generator that POSIX gives for `drand48` and its kin. */
function next48({ machine }: LibraryCall): bigint {
  const generator = congruentialOf(machine);
  return (generator.state = wrap(generator.state * 0x5deece66dn + 0xbn, 48));
}

function seed48(c: LibraryCall): void {
  congruentialOf(c.machine).state = (wrap(c.integer(0), 32) << 16n) | 0x330en;
}

export const RANDOM_NUMBERS: readonly Row[] = [
  ['rand random', 'i ', (c) => generatorOf(c.machine).next()],
  ['srand srandom', 'v i', (c) => generatorOf(c.machine).seed(c.integer(0))],
  ['drand48', 'f ', (c) => finite(false, next48(c), -48)],
  ['lrand48', 'i ', (c) => next48(c) >> 17n],
  ['srand48', 'v i', seed48],
];
