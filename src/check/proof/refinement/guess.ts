/**
 * The source is free to make its choices to suit the target, so a proof has to say "for every
 * choice of the target there is one of the source". Solvers are slow at that. It is much quicker
 * to guess the source's choices, as terms over the target's, and show that the guess always works.
 */
import { mixHash } from '../../../core/support/hash';
import { addTo } from '../../../core/support/lists';
import { bitwise, concat, extract, resize } from '../terms/bits';
import { choicesIn, isUndef, plainValueOf, settle } from '../terms/choices';
import { bitOf, differ, equal } from '../terms/compare';
import { negate } from '../terms/floats';
import { isCostly } from '../terms/lemmas';
import { allOf, conjuncts, ite } from '../terms/logic';
import { rewrite } from '../terms/rewrite';
import { subtract, sumOf } from '../terms/sums';
import { constant, subterms, Trait, truth, type Term } from '../terms/term';

const MAX_ALIASES = 4;
const MAX_DEPTH = 200;

export class Guess {
  private readonly bindings = new Map<Term, Term>();
  private readonly byShape = new Map<number, Term[]>();
  /** The target's choices, by their kind. */
  private readonly offered = new Map<string, Term[]>();
  private readonly unified = new Set<Term>();
  /** The choices that have the last word on the sign of a result, and are left for `solve`. */
  private readonly reserved = new Set<Term>();
  private readonly turns = new Map<string | number, number>();

  /**
   * It guesses either the undef choices or the fixed ones, from the target's terms. A `variant`
   * above 0 gives up on likeness, and deals out the target's choices in some other way.
   */
  constructor(
    private readonly kind: 'undef' | 'fixed',
    targets: readonly Term[],
    private readonly variant = 0,
  ) {
    for (const term of subterms(targets, Trait.ofTarget)) {
      if (term.traits & Trait.ofSource) continue;
      if (term.op !== 'choice') addTo(this.byShape, term.shape, term);
      else if (kind === 'undef' || !isUndef(term)) addTo(this.offered, kindOf(term), term);
    }
  }

  private isOpen(term: Term): boolean {
    const isOurs = term.op === 'choice' && (term.traits & Trait.ofSource) !== 0;
    return isOurs && isUndef(term) === (this.kind === 'undef') && !this.bindings.has(term);
  }

  private nextOf(key: string | number, options: readonly Term[] | undefined): Term | undefined {
    const turn = this.turns.get(key) ?? 0;
    this.turns.set(key, turn + 1);
    return options?.[turn % options.length];
  }

  /** A fixed choice is made once, so it cannot follow an undef of the target's, or a probe. */
  private bind(choice: Term, value: Term): void {
    if (!this.isOpen(choice) || value.traits & Trait.ofSource) return;
    if (choice.args.length > 0) {
      if (value.op === 'choice' && value.args.length > 0 && (isUndef(choice) || !isUndef(value)))
        this.bindings.set(choice, value);
    } else if (this.kind === 'undef') this.bindings.set(choice, value);
    else if (!(value.traits & Trait.probe)) {
      const hasPlainUndef = choicesIn([value], Trait.undef).some(
        (one) => isUndef(one) && one.args.length === 0,
      );
      this.bindings.set(
        choice,
        choice.name === 'frozen' || hasPlainUndef ? settle([value])[0] : value,
      );
    }
  }

  /** The source copies the choices that the target has in the same places. */
  unify(source: Term, target: Term): void {
    const pending = [[source, target]];
    for (let next = pending.pop(); next; next = pending.pop()) {
      const [ours, theirs] = next;
      if (!(ours.traits & Trait.ofSource) || this.unified.has(ours) || ours.width !== theirs.width)
        continue;
      this.unified.add(ours);
      if (ours.op === 'choice' && !this.reserved.has(ours)) this.bind(ours, theirs);
      for (const [at, arg] of ours.args.entries())
        if (theirs.args[at]) pending.push([arg, theirs.args[at]]);
    }
  }

  /** Unifies each term with one of the target's that has its shape: the whole, its costly parts, the rest. */
  matchShapes(sources: readonly Term[]): this {
    const given = new Set(sources);
    const parts = this.variant === 0 ? subterms(sources, Trait.ofSource).toReversed() : [];
    for (const root of [
      ...parts.filter((part) => given.has(part)),
      ...parts.filter(isCostly),
      ...parts,
    ]) {
      const like = this.unified.has(root)
        ? undefined
        : this.nextOf(root.shape, this.byShape.get(root.shape));
      if (like) this.unify(root, like);
    }
    return this;
  }

  /** Every NaN on the way to the source's value tries to be the target's value. */
  matchNans(source: Term, target: Term): void {
    const pending = [[source, target]];
    const seen = new Set<Term>();
    for (let next = pending.pop(); next; next = pending.pop()) {
      const [ours, theirs] = next;
      const { op, args, width } = ours;
      if (!(ours.traits & Trait.ofSource) || seen.has(ours)) continue;
      seen.add(ours);
      if (op === 'ite') pending.push([args[1], theirs], [args[2], theirs]);
      const own = op === 'ite' ? this.switchOf(args[0]) : undefined;
      if (own?.name === 'sign') this.reserved.add(own);
      if (op === 'fneg' || op === 'fabs')
        pending.push([args[0], op === 'fneg' ? negate(theirs) : theirs]);
      if (op !== 'nan') continue;
      for (const pick of choicesIn(args, Trait.ofSource))
        if (pick.name === 'nan' && pick.width === width) this.bind(pick, theirs);
    }
  }

  /** Makes the choices so that the source's term comes to the target's, as far as that is plain. */
  solve(source: Term, target: Term, seen = new Set<Term>(), depth = 0): this {
    if (!(source.traits & Trait.ofSource) || seen.has(source) || depth > MAX_DEPTH) return this;
    seen.add(source);
    const { op, args, width } = source;
    const inner = (ours: Term, theirs: Term): this => this.solve(ours, theirs, seen, depth + 1);
    if (op === 'choice') this.bind(source, target);
    else if (op === 'fneg') inner(args[0], negate(target));
    else if (op === 'fabs') inner(args[0], target);
    else if (op === 'sext') inner(args[0], resize(target, args[0].width));
    else if (op === 'bvand' || op === 'bvor') for (const arg of args) inner(arg, target);
    else if (op === 'nan') this.matchNans(source, target);
    else if (op === 'extract') {
      const placed =
        source.value === 0n ? target : concat([target, constant(0, Number(source.value))]);
      inner(args[0], resize(placed, args[0].width));
    } else if (op === 'concat') {
      let low = width;
      for (const arg of args) inner(arg, extract(target, (low -= arg.width), arg.width));
    } else if (op === 'ite') this.solveChoice(source, target, inner);
    else if (op === 'bvadd' || op === 'bvxor') this.solveForOne(source, target, inner);
    else if (
      op === 'bvmul' &&
      args[0].op === 'constant' &&
      args[0].value === constant(-1, width).value
    ) {
      inner(args[1], subtract(constant(0, width), target));
    }
    return this;
  }

  /** The open choice of one bit that a condition depends on directly. */
  private switchOf(condition: Term): Term | undefined {
    const tested = conjuncts(condition).flatMap((part) => (part.op === '=' ? part.args[0] : []));
    return tested.find((one) => one.width === 1 && one.args.length === 0 && this.isOpen(one));
  }

  private solveChoice(
    { args: [condition, a, b] }: Term,
    target: Term,
    inner: (a: Term, b: Term) => void,
  ): void {
    const own = this.switchOf(condition);
    inner(b, target);
    if (own?.name !== 'sign') inner(a, target);
    // A choice between two ways is made for the one that gives the target's value.
    if (!own) return;
    const shapes = new Set(subterms([target]).map(({ shape }) => shape));
    const isOneWay = own.name === 'option' && shapes.has(a.shape) !== shapes.has(b.shape);
    this.bind(own, bitOf(isOneWay ? truth(shapes.has(a.shape)) : differ(this.pin([b])[0], target)));
  }

  private solveForOne({ op, args }: Term, target: Term, inner: (a: Term, b: Term) => void): void {
    const isFree = (arg: Term): boolean =>
      choicesIn([arg], Trait.ofSource).some((one) => this.isOpen(one) && one.args.length === 0);
    const free = args.find(isFree);
    if (!free) return;
    const others = this.pin(args.filter((arg) => arg !== free));
    inner(
      free,
      op === 'bvadd' ? subtract(target, sumOf(others)) : bitwise('bvxor', [target, ...others]),
    );
  }

  /** The terms with the choices made, and for the fixed guess with the source's undefs settled. */
  private pin(terms: readonly Term[]): Term[] {
    const made = this.apply(terms);
    const replace = (term: Term, args: readonly Term[]): Term | undefined =>
      term.op === 'choice' && term.traits & Trait.ofSource ? plainValueOf(term, args) : undefined;
    return rewrite(made, replace, Trait.ofSource);
  }

  /** The terms with every choice of this guess's kind made. */
  apply(terms: readonly Term[]): Term[] {
    const replace = (term: Term, args: readonly Term[]): Term | undefined => {
      if (this.isOpen(term)) this.bindings.set(term, this.fallback(term, args));
      const value = this.bindings.get(term);
      return value && args.length > 0 ? asMemberOf(args[0], [value]) : value;
    };
    return rewrite(terms, replace, Trait.ofSource);
  }

  private fallback(choice: Term, args: readonly Term[]): Term {
    const { variant } = this;
    const like = this.offered.get(kindOf(choice)) ?? [];
    const plain = plainValueOf(choice, args);
    const same = args.length > 0 ? like.filter((one) => one.args[0] === plain) : like;
    if (args.length > 0 && same.length === 0)
      return asMemberOf(
        plain,
        like.filter((one) => mayBeSame(one.args[0], plain)).slice(0, MAX_ALIASES),
      );
    if (variant === 0)
      return choice.name === 'sign'
        ? plain
        : (this.nextOf(`${kindOf(choice)} ${plain.id}`, same) ?? plain);
    const { width } = choice;
    const options =
      args.length > 0
        ? [...same, plain]
        : [
            constant(-1, width),
            plain,
            ...same,
            constant(1, width),
            constant(1n << BigInt(width - 1), width),
          ];
    // The first variants give all the choices the same option, and the later ones mix them.
    const turn = this.turns.get('any') ?? 0;
    this.turns.set('any', turn + 1);
    const mix = variant <= 4 ? variant - 1 : mixHash(mixHash(variant, 1), turn) >>> 9;
    return options[mix % options.length];
  }
}

function kindOf({ name, width, args }: Term): string {
  return args.length > 0
    ? `draw ${args[0].name}`
    : `${name === 'frozen' ? 'undef' : name} ${width}`;
}

function isSameInput(a: Term, b: Term): Term | undefined {
  if (a.name !== b.name || a.width !== b.width || a.args.length !== b.args.length) return undefined;
  if (a.args.some((arg, at) => arg.width !== b.args[at].width)) return undefined;
  return allOf(a.args.map((arg, at) => equal(arg, b.args[at])));
}

export function mayBeSame(a: Term, b: Term): boolean {
  const isSame = isSameInput(a, b);
  return isSame !== undefined && !(isSame.op === 'constant' && isSame.value === 0n);
}

/** A draw must be a member of its input's set: one of the target's draws of the same input. */
function asMemberOf(input: Term, options: readonly Term[]): Term {
  return options.reduceRight((otherwise, option) => {
    if (option === input) return input;
    if (option.op === 'ite')
      return ite(
        option.args[0],
        asMemberOf(input, [option.args[1]]),
        asMemberOf(input, [option.args[2]]),
      );
    const isSame = option.op === 'choice' ? isSameInput(option.args[0], input) : undefined;
    return isSame ? ite(isSame, option, otherwise) : otherwise;
  }, input);
}
