/** `fdiv` is slow, so it becomes a product where it can, and two of them become one. */
import { replaceAllUses, setDetails, setMetadata } from '../../../../core/ir/edit';
import { FAST_MATH, Flag } from '../../../../core/ir/flags';
import { is, type Instruction } from '../../../../core/ir/instruction';
import { isInstruction, type Value } from '../../../../core/ir/values';
import { match } from '../../../../core/pattern/match';
import { why } from '../../../reason';
import { combine, needing } from '../../combine';
import { FloatBuilder } from '../float-builder';
import { floatRules } from '../vocabulary';

export const WITH_A_CONSTANT = floatRules(
  `
  fneg(x) fdiv K = x fdiv fneg(K)
  x fdiv[nnan] 0.0 = copysign(inf, x)
  x fdiv[nnan nsz] -0.0 = copysign(inf, x)
  x fdiv K = x fmul (1.0 fdiv K)    if K is a normal power of two and 1.0 fdiv K is normal
  x fdiv[arcp] K = x fmul (1.0 fdiv K)    if K is normal and 1.0 fdiv K is normal

  K fdiv fneg(x) = fneg(K) fdiv x
  K fdiv[reassoc arcp] (x fmul K1) = (K fdiv K1) fdiv x    if K fdiv K1 is normal
  K fdiv[reassoc arcp] (x fdiv K1) = (K fmul K1) fdiv x    if K fmul K1 is normal`,
  {
    phrases: {
      // Only such a number has an exact reciprocal.
      'is a normal power of two': {
        meaning: 'is.fpclass(v, 264) & (fma[](v, 1.0 fdiv[] v, -1.0) oeq[] 0.0)',
      },
    },
  },
);

export const REGROUP_QUOTIENTS = floatRules(`
  {x fdiv y} fdiv[reassoc arcp] z = x fdiv (y fmul z)
    if either y is not a constant or z is not a constant
  z fdiv[reassoc arcp] {x fdiv y} = (y fmul z) fdiv x
    if either y is not a constant or z is not a constant
  z fdiv[reassoc arcp] (1.0 fdiv y) = y fmul z

  // \`x / x\` is 1.0 or a NaN.
  x fdiv[reassoc nnan] (x fmul y) = 1.0 fdiv[in place] y
  x fdiv[nnan ninf] fabs(x) = copysign(1.0, x)
  fabs(x) fdiv[nnan ninf] x = copysign(1.0, x)`);

const ROOT_FLAGS = Flag.reassoc | Flag.nnan | Flag.ninf | Flag.nsz;

function usersLike(value: Value, pattern: string, given: Record<string, Value>): Instruction[] {
  return [...new Set(value.users)]
    .filter(isInstruction)
    .filter((user) => match(user, pattern, given));
}

function commonFlags(group: readonly Instruction[]): number {
  return group.reduce((common, { flags }) => common & flags, FAST_MATH);
}

/** Within a rewrite. The new value may be as inexact as all those that it stands for allow. */
function standFor(made: Value, group: readonly Instruction[]): void {
  const [accuracy, ...others] = group.map((inst) => inst.metadata('fpmath'));
  if (isInstruction(made) && others.every((other) => other === accuracy))
    setMetadata(made, 'fpmath', accuracy);
  for (const inst of group) replaceAllUses(inst, made);
}

/**
 * Where `r = 1 / sqrt(a)` is needed together with `r * r` and `a / sqrt(a)`, those two are `1 / a`
 * and `sqrt(a)`, which can be computed at once. Their product is `r`.
 */
export const RECIPROCAL_ROOT = needing(
  ['call'],
  combine(['fdiv'], (inst, cx) => {
    if (!inst.has(Flag.reassoc | Flag.arcp | Flag.ninf)) return false;
    const positive = match(inst, '1.0 fdiv sqrt(a)');
    const a = (positive ?? match(inst, '-1.0 fdiv sqrt(a)'))?.a;
    const root = inst.right;
    if (!a || !is(root, 'call') || !root.has(ROOT_FLAGS)) return false;
    const squares = usersLike(inst, 'x fmul x', { x: inst });
    const roots = usersLike(root, 'a fdiv x', { a, x: root });
    const isUniform = (group: readonly Instruction[]): boolean =>
      group.length > 0 &&
      group.every((member) => member.has(Flag.reassoc) && member.block === group[0].block);
    if (!isUniform(squares) || !isUniform(roots)) return false;
    // Otherwise a path that needed one division would get two.
    if (inst.block !== squares[0].block && inst.block !== roots[0].block) return false;

    const reason = why`The square of ${inst} is 1 / ${a}, and ${roots[0]} is ${root}: ${inst} is their product`;
    return cx.replace(inst, reason, (builder) => {
      const like = (flags: number): FloatBuilder =>
        new FloatBuilder(builder, { type: inst.type, flags });
      const x = like(commonFlags(squares)).formula('1.0 fdiv a', { a });
      builder.position = root;
      const y = like(commonFlags(roots)).formula('sqrt(a)', { a });
      if (is(y, 'call')) setDetails(y, { tail: root.details.tail });
      builder.position = inst;
      standFor(x, squares);
      standFor(y, roots);
      for (const old of [...squares, ...roots]) cx.worklist.push(old);
      const [one, other] = [squares, roots].map(commonFlags);
      const flags = (one & other) | ((one | other) & (Flag.nnan | Flag.ninf | Flag.nsz));
      return like(flags).formula(positive ? 'x fmul y' : 'fneg(x fmul y)', { x, y });
    });
  }),
);
