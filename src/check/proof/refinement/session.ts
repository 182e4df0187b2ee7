/** Asks the solver, within a budget of its own units of work, so that no verdict depends on speed. */
import { invariant } from '../../../core/support/invariant';
import { OUT_OF_MEMORY, UNAVAILABLE, type Solver } from '../../solver';
import { NoProof, RanOut } from '../no-proof';
import { nameOf, Script } from '../terms/smt-lib';
import { enterTable, FALSE, isConstant, subterms, TermTable, type Term } from '../terms/term';
import { Model } from './model';
import { comparablePairs, congruence } from '../terms/congruence';
import { and } from '../terms/logic';

export type Answer = 'impossible' | 'undecided' | Model;

/** A way to have Z3 decide: how much of the work it may have, and what one of its units costs. */
interface Method {
  readonly command: string;
  readonly share: number;
  readonly price: number;
}

/** Flattening a sum would lose the parts that it shares with others. */
const SIMPLIFY = '(using-params simplify :flat false)';
/** Quick where only a small part of a formula matters. */
const LAZY: Method = { command: `(check-sat-using (then ${SIMPLIFY} smt))`, share: 0.4, price: 3 };
/** Better at arithmetic. */
const GATES: Method = {
  command: `(check-sat-using (then fpa2bv ${SIMPLIFY} bit-blast aig sat))`,
  share: 1,
  price: 1,
};
const QUANTIFIED: Method = { command: '(check-sat)', share: 0.5, price: 10 };

/** With more gates than this, Z3 spends a long time filling its memory. */
const MAX_WEIGHT = 1_200_000;
const FEW_PAIRS = 300;
const MANY_PAIRS = 6000;
const MAX_ROUNDS = 8;

export class Session {
  private readonly table: TermTable;
  /** Whether the solver has been needed. */
  hasAsked = false;

  constructor(
    private readonly solve: Solver,
    fuel: number,
    private work: number,
  ) {
    enterTable((this.table = new TermTable(fuel)));
  }

  /**
   * Whether the formula can hold. It may take this `share` of the work that is left. Where there
   * are many applications of functions, it says only of those that clash that they must be equal.
   */
  async ask(
    formula: Term,
    share: number,
    isOpaque: (term: Term) => boolean = () => false,
  ): Promise<Answer> {
    const floor = this.work * (1 - share);
    const terms = subterms([formula]);
    const applications = terms.filter(
      (term) => term.args.length > 0 && (term.op === 'unknown' || isOpaque(term)),
    );
    const hasQuantifiers = terms.some(({ op }) => op === 'forall');
    let pairs = hasQuantifiers ? [] : (comparablePairs(applications, FEW_PAIRS) ?? []);
    for (let round = 1; ; round++) {
      const whole = and(formula, ...pairs.map(([a, b]) => congruence(a, b)));
      const answer = await this.askOnce(whole, this.work - floor, isOpaque);
      if (typeof answer === 'string' || hasQuantifiers || answer.clashes.length === 0)
        return answer;
      if (round === MAX_ROUNDS) return 'undecided';
      const all = round >= 2 ? comparablePairs(applications, MANY_PAIRS) : undefined;
      pairs = all ?? [...pairs, ...answer.clashes];
    }
  }

  private async askOnce(
    formula: Term,
    work: number,
    isOpaque: (term: Term) => boolean,
  ): Promise<Answer> {
    if (isConstant(formula)) return formula === FALSE ? 'impossible' : new Model([], '');
    const script = new Script(formula, isOpaque);
    if (script.weight > MAX_WEIGHT) return 'undecided';
    const floor = this.work - work;
    for (const method of script.hasQuantifiers
      ? [QUANTIFIED]
      : script.hasFloats
        ? [GATES]
        : [LAZY, GATES]) {
      // Z3 does not count all the work of taking a formula in, so that is charged for here.
      const allowed = (this.work - floor) * method.share;
      if (allowed < script.weight) continue;
      this.work -= script.weight / 2;
      const answer = await this.run(script, method, Math.floor(allowed / method.price));
      if (answer !== 'undecided') return answer;
    }
    return 'undecided';
  }

  private async run(script: Script, { command, price }: Method, limit: number): Promise<Answer> {
    const values =
      script.leaves.length > 0 ? `(get-value (${script.leaves.map(nameOf).join(' ')}))` : '';
    this.hasAsked = true;
    const output = await this.solve(
      [`(set-option :rlimit ${limit})`, script.text, command, '(get-info :rlimit)', values].join(
        '\n',
      ),
    );
    enterTable(this.table);
    const [answer] = output.split('\n', 1);
    if (answer === UNAVAILABLE) throw new NoProof('Z3 could not be loaded, or stopped responding');
    if (answer === OUT_OF_MEMORY) throw new RanOut('Z3 ran out of memory');
    this.work -= price * Math.min(limit, Number(/:rlimit (\d+)/.exec(output)?.[1] ?? limit));
    if (answer === 'unsat') return 'impossible';
    if (answer === 'unknown' || /^\(error .*(limit|memory|canceled)/.test(answer))
      return 'undecided';
    invariant(answer === 'sat', `Z3 understands the query, but it says ${answer}`);
    return new Model(script.leaves, output);
  }
}
