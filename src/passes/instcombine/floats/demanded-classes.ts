/**
 * `nofpclass(inf)` on a result or an argument makes an infinity poison there. So what computes the
 * value need only be right for the other classes, which are those "demanded" of it.
 *
 *   %s = select i1 %c, float inf, float %x
 *   ret float %s                              =>     ret float %x
 */
import { classesAllowedBy, possibleClasses } from '../../../core/analysis/values/float-classes';
import { deeper, MAX_DEPTH, type Query } from '../../../core/analysis/values/query';
import type { Attribute } from '../../../core/ir/attributes';
import { floatOfType, isUndefOrPoison, poison } from '../../../core/ir/constants';
import { setUse } from '../../../core/ir/edit';
import { argumentAttribute } from '../../../core/ir/effects';
import { Flag } from '../../../core/ir/flags';
import { is, type Instruction } from '../../../core/ir/instruction';
import { operatorOf } from '../../../core/ir/operation';
import { scalarType } from '../../../core/ir/types';
import type { Use } from '../../../core/ir/use';
import type { Value } from '../../../core/ir/values';
import { floatOfNumber } from '../../../core/numeric/float';
import {
  classesBeforeAbsolute,
  FloatClass,
  negateClasses,
  withEitherSign,
} from '../../../core/numeric/float-class';
import { dropUBImplyingAnnotations } from '../../../core/transform/drop-annotations';
import { why } from '../../reason';
import { combine, type Combines } from '../combine';
import type { Combiner } from '../combiner';

const { all, nan, zero, negative, positive } = FloatClass;

/** A value that will do in the place of an operand. `path` has the instructions that it then changes. */
interface Substitution {
  readonly use: Use;
  readonly value: Value;
  readonly path: readonly Instruction[];
}

/** The classes that have one member. */
const SINGLETONS = new Map<number, number>([
  [FloatClass.positiveZero, 0],
  [FloatClass.negativeZero, -0],
  [FloatClass.positiveInfinity, Infinity],
  [FloatClass.negativeInfinity, -Infinity],
]);

function classesOf(value: Value, query: Query): number {
  return scalarType(value.type).kind === 'float'
    ? possibleClasses(value, query)
    : declaredClasses(value);
}

/** An array of floats may have the attribute too. */
function declaredClasses(value: Value): number {
  return value.kind === 'argument' ? allowedBy(value.attributes.get('nofpclass')) : all;
}

function allowedBy(attribute: Attribute | undefined): number {
  return all & ~Number(attribute?.numbers?.[0] ?? 0);
}

/** What an instruction demands of each operand, by its index. */
function demandsOf(inst: Instruction, demanded: number): [index: number, classes: number][] {
  switch (operatorOf(inst)) {
    case 'fneg':
      return [[0, negateClasses(demanded)]];
    case 'fabs':
      return [[0, classesBeforeAbsolute(demanded)]];
    case 'copysign':
      return [[0, withEitherSign(demanded)]];
    case 'arithmetic.fence':
      return [[0, demanded]];
    case 'select':
      return [2, 1].map((index) => [index, demanded]);
    default:
      return [];
  }
}

function substitutionFor(
  use: Use,
  wanted: number,
  query: Query,
  path: readonly Instruction[],
): Substitution | undefined {
  const { value } = use;
  const by = (other: Value): Substitution | undefined =>
    other === value ? undefined : { use, value: other, path };
  if (isUndefOrPoison(value) || query.depth === MAX_DEPTH) return undefined;
  const possible = wanted & classesOf(value, query);
  if (possible === 0) return by(poison(value.type));
  const only = SINGLETONS.get(possible);
  if (only !== undefined && scalarType(value.type).kind === 'float')
    return by(floatOfType(value.type, floatOfNumber(only)));
  if (value.kind !== 'instruction') return undefined;

  let demanded = wanted & classesAllowedBy(value.flags);
  if (value.has(Flag.nsz) && demanded & zero) demanded |= zero;
  if (is(value, 'select')) {
    const unwanted = [1, 2].find(
      (at) => (classesOf(value.operand(at), deeper(query)) & demanded) === 0,
    );
    if (unwanted) return by(value.operand(3 - unwanted));
  }
  if (!value.hasOneUse) return undefined;
  for (const [index, classes] of demandsOf(value, demanded)) {
    const found = substitutionFor(value.operandUses[index], classes, deeper(query), [
      ...path,
      value,
    ]);
    if (found) return found;
  }
  if (operatorOf(value) !== 'copysign' || demanded & nan) return undefined;
  const sign = demanded & positive ? (demanded & negative ? undefined : 0) : -1;
  const constant = sign === undefined ? undefined : floatOfType(value.type, floatOfNumber(sign));
  const signUse = value.operandUses[1];
  return constant && constant !== signUse.value
    ? { use: signUse, value: constant, path: [...path, value] }
    : undefined;
}

function demand(
  user: Instruction,
  index: number,
  attribute: Attribute | undefined,
  cx: Combiner,
): boolean {
  const found =
    attribute && substitutionFor(user.operandUses[index], allowedBy(attribute), cx.query, []);
  if (!found) return false;
  const { use, value, path } = found;
  const reason = why`${value} will do for ${use.value}: they differ only where nofpclass makes ${user.operand(index)} poison`;
  return cx.change(user, reason, () => {
    for (const inst of path) dropUBImplyingAnnotations(inst);
    setUse(use, value);
  });
}

export const DEMANDED_CLASSES: Combines = [
  combine(['ret'], (inst, cx) => demand(inst, 0, cx.fn.attributes.result.get('nofpclass'), cx)),
  combine(['call', 'invoke'], (call, cx) =>
    call.args.some((_, index) =>
      demand(call, index, argumentAttribute(call, index, 'nofpclass'), cx),
    ),
  ),
];
