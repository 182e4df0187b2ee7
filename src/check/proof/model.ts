/** Reads the solver's model back as a scenario for the interpreter. */
import { isCallLike } from '../../core/ir/instruction';
import type { Type } from '../../core/ir/types';
import { wrap } from '../../core/numeric/integer';
import type { InputValue, Scenario } from '../../interpreter/scenario';
import { hasMembers, memberTypes } from '../../interpreter/values';
import { COUNT_BITS } from './context';
import { resultOfEffect } from './effects';
import type { Query } from './query';
import { bitOf, bitSort, number, type Lanes, type Term } from './terms';

const MAX_RESULTS = 16;

export class ModelReader {
  /** Three for each lane: its bits with every undef bit 0, the same with 1, and its poison. */
  private readonly terms: Term[] = [];
  private readonly resultType: Type | undefined;
  private readonly resultCount: number;

  /** It may declare more names, so it must be made before the query is put into text. */
  constructor(private readonly query: Query) {
    const { source, script } = query;
    const calls = source.fn.instructions.filter(isCallLike).filter((call) => !call.intrinsic);
    this.resultType = calls.find(
      ({ type }) => type.kind === 'integer' || type.kind === 'float',
    )?.type;
    this.resultCount = this.resultType ? Math.min(source.effects.length, MAX_RESULTS) : 0;
    this.terms.push(script.unknown('last effect', bitSort(COUNT_BITS)));
    for (const lanes of query.args) this.ask(lanes);
    for (let index = 0; this.resultType && index < this.resultCount; index++) {
      this.ask(resultOfEffect(source, this.resultType, index));
    }
  }

  private ask(lanes: Lanes): void {
    const { script } = this.query;
    for (const { bits, poison } of lanes) {
      const ones = script.variablesIn(bits).reduce((term, { name, width }) => {
        return term.replace(name, number(-1, width));
      }, bits);
      this.terms.push(script.settled(bits), ones, bitOf(poison));
    }
  }

  /** The commands that print the model, a number on each line. */
  get commands(): string {
    return this.terms.map((term) => `(eval ${term} :completion true)`).join('\n');
  }

  scenario(output: string): Scenario {
    const numbers = [...output.matchAll(/^#([xb][\da-f]+)$/gm)].map(([, text]) =>
      BigInt(`0${text}`),
    );
    let next = 1;
    const { source } = this.query;
    const read = (type: Type): InputValue => {
      if (hasMembers(type)) return memberTypes(type).map(read);
      const width = type.kind === 'pointer' ? source.addressWidth(type) : source.widthOf(type);
      const [zeros, ones, poison] = numbers.slice(next, (next += 3)).map((n) => wrap(n, width));
      if (poison) return 'poison';
      return zeros === ones ? zeros : { bits: zeros, undefBits: zeros ^ ones };
    };
    const args = source.fn.args.map(({ type }) => read(type));
    const { resultType } = this;
    const results = Array.from({ length: this.resultCount }, () => resultType && read(resultType));
    return { args, world: { seed: 0, writes: false, exitAt: Number(numbers[0]), results } };
  }
}
