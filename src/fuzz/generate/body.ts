/**
 * A function while it is being written. It knows which values dominate the current point, so
 * whatever is built from its operands is valid SSA.
 */
import { Random } from '../../core/support/random';
import { someConstant, type NumberType } from './types';

interface Local {
  readonly name: string;
  readonly type: NumberType;
  /** Writes the same computation again, perhaps with other flags or its operands swapped. */
  readonly again?: () => string;
}

/** Where a value of a type can be loaded and stored without undefined behaviour. */
export interface Place {
  readonly pointer: string;
  readonly type: NumberType;
  readonly align: number;
}

export interface Block {
  readonly label: string;
  readonly phis: readonly (Local & { readonly incoming: [value: string, from: Block][] })[];
  readonly lines: string[];
}

/** A function that generated code may call. */
export interface Callee {
  readonly name: string;
  readonly result: NumberType;
  /** `undefined` stands for a pointer. */
  readonly parameters: readonly (NumberType | undefined)[];
}

/** What the functions of one module share. */
export interface Surroundings {
  /** The lines that declare functions and define variables. */
  readonly globals: Set<string>;
  readonly callees: Callee[];
}

export type Statement = (body: Body) => unknown;

/** What a function is made of. */
export interface Recipe {
  /** Each as often as it should be chosen. */
  readonly simple: readonly Statement[];
  readonly branching: readonly Statement[];
  /** The share of statements that branch. */
  readonly branchiness: number;
}

const LOCAL_NAME = /%[\w.]+/g;
const MAKES_POISON = /\b(nsw|nuw|exact|disjoint|nneg|samesign|nnan|ninf|fast|poison|undef)\b/;
const MAX_NESTING_DEPTH = 2;
/** Past this many instructions, nothing more branches. */
const CROWDED = 40;

export class Body {
  block: Block;
  /** The values and the places that dominate the current point, oldest first. */
  readonly locals: Local[] = [];
  readonly places: Place[] = [];
  /** Pointers to whole objects, which are good anywhere in the function. */
  readonly objects: string[] = [];
  /** The allocas and what fills them, which go first in the entry block. */
  readonly prologue: string[] = [];
  /** What comes before each `ret`. */
  readonly epilogue: string[] = [];

  /** The end of the function's header, once it has a landing pad. */
  personality = '';

  private readonly blocks: Block[];
  private readonly used = new Set<string>();
  private readonly mayBePoison = new Set<string>();
  private names = 0;
  private nesting = 0;
  /** Set while writing one of several copies of some code: what makes this copy differ. */
  private noise: Random | undefined;

  constructor(
    public random: Random,
    readonly surroundings: Surroundings,
    private readonly recipe: Recipe,
    /** The type of the result, and of most values. */
    readonly type: NumberType,
  ) {
    this.block = { label: 'entry', phis: [], lines: [] };
    this.blocks = [this.block];
  }

  newName(stem: string): string {
    return `%${stem}${++this.names}`;
  }

  /** Writes an instruction that has no result. */
  perform(text: string): void {
    this.noteUses(text);
    this.block.lines.push(text);
  }

  private noteUses(text: string): void {
    for (const name of text.match(LOCAL_NAME) ?? []) this.used.add(name);
  }

  /** Writes an instruction whose result later code does not pick by itself. */
  temporary(text: string): string {
    const name = this.newName('v');
    const inherits = text.match(LOCAL_NAME)?.some((operand) => this.mayBePoison.has(operand));
    const isStopped = /^(freeze|load|getelementptr)/.test(text);
    if (!isStopped && (inherits || MAKES_POISON.test(text))) this.mayBePoison.add(name);
    this.noteUses(text);
    this.block.lines.push(`${name} = ${text}`);
    return name;
  }

  define(type: NumberType, text: string, again = (): string => text): string {
    const name = this.temporary(text);
    this.locals.push({ name, type, again });
    return name;
  }

  /** Declares a function, and gives the text of a call to it. Arguments come with their types. */
  call(result: string, name: string, args: readonly [string, string][], promises = ''): string {
    const parameters = args.map(([type]) => type).join(', ');
    this.surroundings.globals.add(`declare ${result} @${name}(${parameters}) ${promises}`.trim());
    return `call ${result} @${name}(${args.map((arg) => arg.join(' ')).join(', ')})`;
  }

  /** A choice in which the copies that {@link alike} writes may differ. */
  vary<T>(choose: (random: Random) => T): T {
    const usual = choose(this.random);
    return this.noise?.chance(0.15) ? choose(this.noise) : usual;
  }

  /** Gives a function that writes nearly the same code each time that it is called. */
  alike(write: () => void): () => void {
    const seed = this.random.below(2 ** 32);
    return () => {
      const { random, noise } = this;
      [this.random, this.noise] = [new Random(seed), random];
      write();
      [this.random, this.noise] = [random, noise];
    };
  }

  constant(type = this.type): string {
    return this.vary((random) => someConstant(random, type));
  }

  /** A value that is no constant, if there is one. Recent ones are favoured, to make chains. */
  variable(type = this.type): string {
    const fitting = this.locals.filter((local) => local.type === type);
    if (fitting.length === 0) return this.constant(type);
    const recent = fitting.slice(-2);
    return this.vary((random) => random.pick(random.chance(0.5) ? recent : fitting)).name;
  }

  operand(type = this.type): string {
    return this.random.chance(0.3) ? this.constant(type) : this.variable(type);
  }

  /** A value that is unlikely to be poison, for where poison is undefined behaviour. */
  safeVariable(type = this.type): string {
    const safe = this.locals.filter((one) => one.type === type && !this.mayBePoison.has(one.name));
    if (safe.length > 0 && this.random.chance(0.95)) return this.random.pick(safe).name;
    return this.define(type, `freeze ${type.text} ${this.variable(type)}`);
  }

  has(type: NumberType): boolean {
    return this.locals.some((local) => local.type === type);
  }

  /** Some of `flags`, each followed by a space. */
  flags(flags: readonly string[], probability = 0.25): string {
    const chosen = this.vary((random) => flags.filter(() => random.chance(probability)));
    return chosen.map((flag) => `${flag} `).join('');
  }

  simpleStatements(count: number): void {
    for (let left = count; left > 0; left--) this.random.pick(this.recipe.simple)(this);
  }

  statements(count: number): void {
    const { branching, branchiness } = this.recipe;
    for (let left = count; left > 0; left--) {
      const hasRoom = this.nesting < MAX_NESTING_DEPTH && this.names < CROWDED;
      const branches = hasRoom && this.random.chance(branchiness / (1 + 2 * this.nesting));
      if (branches) this.random.pick(branching)(this);
      else this.simpleStatements(1);
    }
  }

  /** Writes code that does not dominate what follows it. */
  nested(write: () => void): void {
    const [locals, places] = [this.locals.length, this.places.length];
    this.nesting++;
    write();
    this.nesting--;
    this.locals.length = locals;
    this.places.length = places;
  }

  /** The values from position `from` of `locals` on that nothing uses. */
  unused(from = 0): Local[] {
    return this.locals.slice(from).filter(({ name, again }) => again && !this.used.has(name));
  }

  /** Hands a value to an outside function, so that a wrong one shows. */
  observe({ name, type }: Local): void {
    this.perform(this.call('void', `use.${type.suffix}`, [[type.text, name]]));
  }

  /** A block that is not placed yet, with a phi of each of these types. */
  newBlock(stem: string, types: readonly NumberType[] = []): Block {
    const phis = types.map((type) => ({ name: this.newName('p'), type, incoming: [] }));
    return { label: this.newName(stem).slice(1), phis, lines: [] };
  }

  /** Gives the phis of `block` these values, or any, and gives the operand for a terminator. */
  edgeTo(block: Block, values: readonly string[] = []): string {
    for (const [index, { name, type, incoming }] of block.phis.entries()) {
      const twin = incoming.find(([, from]) => from === this.block)?.[0];
      const fresh = this.unused().findLast((local) => local.type === type)?.name;
      const value = twin ?? values.at(index) ?? fresh ?? this.operand(type);
      incoming.push([value, this.block]);
      this.used.add(value);
      if (this.mayBePoison.has(value) || MAKES_POISON.test(value)) this.mayBePoison.add(name);
    }
    return `label %${block.label}`;
  }

  jump(block: Block, values?: readonly string[]): void {
    this.perform(`br ${this.edgeTo(block, values)}`);
  }

  /** Goes on writing in `block`. */
  enter(block: Block): void {
    this.blocks.push((this.block = block));
    for (const { name, type } of block.phis) {
      this.locals.push({ name, type, again: () => `freeze ${type.text} ${name}` });
    }
  }

  returns(value: string): void {
    for (const line of this.epilogue) this.perform(line);
    this.perform(`ret ${this.type.text} ${value}`);
  }

  get text(): string {
    const blocks = this.blocks.map(({ label, phis, lines }, index) => {
      const merges = phis.map(({ name, type, incoming }) => {
        const entries = incoming.map(([value, from]) => `[ ${value}, %${from.label} ]`);
        return `${name} = phi ${type.text} ${entries.join(', ')}`;
      });
      return [`${label}:`, ...(index === 0 ? this.prologue : merges), ...lines].join('\n  ');
    });
    return blocks.join('\n\n');
  }
}
