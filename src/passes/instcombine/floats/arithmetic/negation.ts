/**
 * `fneg` only flips the sign bit, so it is exact, and passes freely through products and quotients.
 * It moves to where a constant or another `fneg` may absorb it.
 */
import { setAttachments } from '../../../../core/ir/edit';
import { FAST_MATH } from '../../../../core/ir/flags';
import { is } from '../../../../core/ir/instruction';
import { match } from '../../../../core/pattern/match';
import { buildFormula } from '../../../../core/rules/formula';
import { why } from '../../../reason';
import { combine, type Combines } from '../../combine';
import { floatRules } from '../vocabulary';

// That `x * y` is finite says nothing of `x` unless the product is no NaN either: `inf * 0` is one.
const INTO_ARITHMETIC = floatRules(`
  fneg(t@{x fmul K}) = x fmul[flags of t it, nnan of t, nnan of it, nsz of t, nsz of it] fneg[](K)
  fneg(t@{x fdiv K}) = x fdiv[flags of t it, nnan of t, nnan of it, nsz of t, nsz of it if K is a nonzero number] fneg[](K)
  fneg(t@{K fdiv x}) = fneg[](K) fdiv[flags of it but nsz ninf, flags of t it] x

  // The two sides differ only in the sign of a zero.
  fneg[nsz](t@{x fadd K}) = fneg[](K) fsub[flags of it but ninf, ninf of it t, ninf of it if it has nnan] x
  fneg[nsz](t@{x fsub y}) = y fsub[flags of it but ninf, ninf of it t, ninf of it if it has nnan] x

  fneg(t@{x fmul y}) = x fmul[flags of it but ninf, ninf of it t, ninf of it if it has nnan] n
    where n = fneg[flags of it but ninf, ninf of it t, ninf of it if it has nnan](y)
  fneg(t@{x fdiv y}) = n fdiv[flags of it but ninf nsz, flags of it t] y
    where n = fneg[flags of it but ninf, ninf of it t, ninf of it if it has nnan](x)`);

const INTO_SCALING = combine(['fneg'], (inst, cx) => {
  const scaled = inst.operand(0);
  const parts = scaled.hasOneUse ? match(scaled, 'ldexp(x, n)') : undefined;
  if (!parts || !is(scaled, 'call')) return false;
  return cx.replace(inst, why`${scaled} keeps the sign of ${parts.x}, so that is negated`, (b) => {
    const fastMath = (inst.flags | scaled.flags) & FAST_MATH;
    const made = buildFormula(b, 'ldexp(fneg(x), n)', parts, { fastMath });
    if (is(made, 'call')) setAttachments(made, scaled.attachments);
    return made;
  });
});

const CHOICE =
  '?[flags of it but nsz, flags of t, nsz of it if either x is the same as y or c is never undef or poison]';

const INTO_CHOICE = floatRules(`
  fneg(t@{c ? fneg(x) : y})
    = c ${CHOICE} x : fneg(y)
  fneg(t@{c ? x : fneg(y)})
    = c ${CHOICE} fneg(x) : y
  fneg(t@{c ? K : y}) = c ?[flags of it, flags of t] fneg(K) : fneg(y)
  fneg(t@{c ? x : K}) = c ?[flags of it, flags of t] fneg(x) : fneg(K)

  fneg(t@{copysign(x, y)}) = copysign[flags of t it](x, fneg[flags of t it](y))`);

export const NEGATION: Combines = [INTO_ARITHMETIC, INTO_SCALING, INTO_CHOICE];
