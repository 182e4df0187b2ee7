/** Seeded random numbers: the same seed gives the same sequence on every machine. */

/** Scrambles 32 bits so that each bit of the result depends on all of them. */
function scramble(word: number): number {
  const once = Math.imul(word ^ (word >>> 16), 0x21f0aaad);
  const twice = Math.imul(once ^ (once >>> 15), 0x735a2d97);
  return (twice ^ (twice >>> 15)) >>> 0;
}

export class Random {
  private state: number;

  /** `topic` gives one seed many unrelated sequences. */
  constructor(seed: number, topic = '') {
    this.state = scramble(seed);
    for (let at = 0; at < topic.length; at++) {
      this.state = scramble(this.state + topic.charCodeAt(at));
    }
  }

  private word(): number {
    this.state = (this.state + 0x9e3779b9) >>> 0;
    return scramble(this.state);
  }

  /** A sequence of its own, so that how much is drawn from it changes nothing here. */
  fork(): Random {
    return new Random(this.word());
  }

  /** From 0 up to but not including `limit`. */
  below(limit: number): number {
    return Math.floor((this.word() / 2 ** 32) * limit);
  }

  chance(probability: number): boolean {
    return this.word() / 2 ** 32 < probability;
  }

  pick<T>(options: readonly T[]): T {
    return options[this.below(options.length)];
  }

  bits(width: number): bigint {
    const words = Array.from({ length: Math.ceil(width / 32) }, () => {
      return this.word().toString(16).padStart(8, '0');
    });
    return BigInt.asUintN(width, BigInt(`0x0${words.join('')}`));
  }
}
