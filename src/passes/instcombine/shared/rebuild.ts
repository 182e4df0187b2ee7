/**
 * Rebuilds a whole tree of instructions in another form, such as negated or narrower. It is planned
 * first, since one leaf that cannot take the form spoils it all.
 */
import { Builder } from '../../../core/ir/builder';
import { isUndefOrPoison } from '../../../core/ir/constants';
import { createPhi } from '../../../core/ir/create';
import type { Instruction, Phi } from '../../../core/ir/instruction';
import type { Value } from '../../../core/ir/values';
import { isImmediate } from '../../../core/pattern/match';
import { spendFuel } from '../../../core/support/fuel';
import { present } from '../../../core/support/invariant';
import { leavesFirst } from '../../../core/support/leaves-first';

/** One way to get the new form of a value, from the new forms of its `parts`. */
export interface Recipe {
  readonly parts: readonly Value[];
  readonly make: (builder: Builder, rebuilt: readonly Value[]) => Value;
}

export function leaf(make: (builder: Builder) => Value): Recipe {
  return { parts: [], make };
}

/** A constant on which any operation folds: each lane is a number, undef or poison. */
export function hasPlainLanes(value: Value): boolean {
  const lanes = value.kind === 'aggregate' ? value.operands : [value];
  return lanes.every((lane) => isUndefOrPoison(lane) || isImmediate(lane));
}

export function phiRecipe(phi: Phi): Recipe {
  const make: Recipe['make'] = (builder, values) => {
    const incoming = phi.incomingBlocks.map((block, at) => ({ block, value: values[at] }));
    return builder.add(createPhi(values[0].type, incoming));
  };
  return { parts: phi.operands, make };
}

export class Rebuild {
  /** The values that get a new form, each after its parts. */
  readonly values: readonly Value[];

  constructor(
    private readonly root: Value,
    private readonly recipes: ReadonlyMap<Value, Recipe>,
  ) {
    this.values = leavesFirst([root], (value) => this.partsOf(value));
  }

  partsOf(value: Value): readonly Value[] {
    return this.recipes.get(value)?.parts ?? [];
  }

  /** Each new instruction goes just above the one that it stands for, and `name` is told of both. */
  build(builder: Builder, name: (made: Instruction, old: Instruction) => void): Value {
    const rebuilt = new Map<Value, Value>();
    const newForm = (value: Value): Value => present(rebuilt.get(value), 'a part that was rebuilt');
    for (const value of this.values) {
      const { parts, make } = present(this.recipes.get(value), 'a recipe');
      const made = make(
        value.kind === 'instruction' ? new Builder(value) : builder,
        parts.map(newForm),
      );
      if (value.kind === 'instruction' && made.kind === 'instruction' && !made.hasUses)
        name(made, value);
      rebuilt.set(value, made);
    }
    return newForm(this.root);
  }
}

/** Each value gets the first of its recipes whose parts can all be had. A cycle cannot be had. */
export function planRebuild(
  root: Value,
  recipesFor: (value: Value) => readonly Recipe[],
): Rebuild | undefined {
  const candidates = new Map<Value, readonly Recipe[]>();
  let [hasChoice, isHopeless] = [false, false];
  const order = leavesFirst([root], (value) => {
    spendFuel();
    const recipes = isHopeless ? [] : recipesFor(value);
    candidates.set(value, recipes);
    hasChoice ||= recipes.length > 1;
    isHopeless ||= recipes.length === 0 && !hasChoice;
    return recipes.flatMap(({ parts }) => parts);
  });
  const chosen = new Map<Value, Recipe>();
  for (const value of order) {
    const recipe = candidates
      .get(value)
      ?.find(({ parts }) => parts.every((part) => chosen.has(part)));
    if (recipe) chosen.set(value, recipe);
  }
  return chosen.has(root) ? new Rebuild(root, chosen) : undefined;
}
