/** Divisions and checked operations that the range of a counter makes simpler. */
import {
  asCheckedCall,
  type CheckedArithmetic,
} from '../../../core/analysis/scalar-evolution/checked-arithmetic';
import { inequality } from '../../../core/analysis/scalar-evolution/claims';
import { NO_WRAP_FLAG, type Expression } from '../../../core/analysis/scalar-evolution/expressions';
import { cannotOverflow } from '../../../core/analysis/scalar-evolution/wrap-flags';
import { Builder } from '../../../core/ir/builder';
import { FALSE, nullValue } from '../../../core/ir/constants';
import { createBinary } from '../../../core/ir/create';
import { clearFlags, erase, setOperand } from '../../../core/ir/edit';
import { Flag } from '../../../core/ir/flags';
import {
  is,
  isBinary,
  type BinaryInstruction,
  type CallLike,
  type Instruction,
} from '../../../core/ir/instruction';
import { isInstruction, type Value } from '../../../core/ir/values';
import { replaceAndErase } from '../../../core/transform/dead-code';
import { why } from '../../reason';
import { formula } from '../../shared/evolution-reasons';
import { supersede, type Site } from './site';

/** An operand as the instruction sees it, with the loops that it is outside of finished. */
export function operandSeenBy({ se }: Site, inst: Instruction, index: number): Expression {
  return se.seenFrom(se.of(inst.operand(index)), se.forest.loopOf(inst.block));
}

/** Whether there is no more to do for the instruction. `counter` is its operand that varies. */
export function simplifyArithmetic(site: Site, inst: Instruction, counter: Instruction): boolean {
  if (is(inst, 'urem') || is(inst, 'srem')) {
    simplifyRemainder(site, inst, inst.left === counter);
    return true;
  }
  if (is(inst, 'sdiv')) return makeUnsigned(site, inst);
  const checked = asCheckedCall(inst);
  if (checked) return dropOverflowCheck(site, checked);
  return is(inst, 'call') && dropSaturation(site, inst);
}

function makeUnsigned(site: Site, inst: BinaryInstruction): boolean {
  if (![0, 1].every((at) => site.se.isNonNegative(operandSeenBy(site, inst, at)))) return false;
  const opcode = inst.opcode === 'sdiv' ? 'udiv' : 'urem';
  site.cx.rewrite(why`${inst} became ${opcode}: neither operand is ever negative`, () => {
    const unsigned = createBinary(opcode, inst.left, inst.right, inst.flags);
    supersede(site, inst, new Builder(inst).add(unsigned, `${inst.name}.${opcode}`));
  });
  return true;
}

function simplifyRemainder(site: Site, inst: BinaryInstruction, dividesCounter: boolean): void {
  const { se, cx } = site;
  const { left, right } = inst;
  const sign = inst.opcode === 'srem' ? 'signed' : 'unsigned';
  const [dividend, divisor] = [0, 1].map((at) => operandSeenBy(site, inst, at));
  if (sign === 'signed' && !se.isNonNegative(dividend)) return;
  const isBelow = (value: Expression): boolean =>
    dividesCounter &&
    se.isKnown({ predicate: inequality(sign, 'lt'), left: value, right: divisor });
  if (isBelow(dividend)) {
    cx.rewrite(why`${inst} is ${left}, which is always less than ${right}`, () =>
      supersede(site, inst, left),
    );
  } else if (
    isBelow(se.minus(dividend, se.constant(1n, dividend.width))) &&
    (sign === 'unsigned' || se.isPositive(divisor) || se.isPositive(dividend))
  ) {
    cx.rewrite(why`${inst} needs no division: ${left} is at most ${right}`, () => {
      const builder = new Builder(inst);
      supersede(
        site,
        inst,
        builder.select(builder.compare('eq', left, right), nullValue(inst.type), left, 'iv.rem'),
      );
    });
  } else if (sign === 'signed') makeUnsigned(site, inst);
}

function plainOperation({ call, operation, flag }: CheckedArithmetic, name: string): Value {
  return new Builder(call).add(
    createBinary(operation, call.operand(0), call.operand(1), flag),
    name,
  );
}

function neverOverflows({ se }: Site, { call, operation, sign }: CheckedArithmetic): boolean {
  return (
    se.has(call.operand(0)) &&
    cannotOverflow(
      se,
      operation,
      sign,
      call.args.map((each) => se.of(each)),
    )
  );
}

function dropOverflowCheck(site: Site, checked: CheckedArithmetic): boolean {
  if (!neverOverflows(site, checked)) return false;
  const { call, operation } = checked;
  site.cx.rewrite(why`${call} never overflows, so it became a plain ${operation}`, () => {
    const result = plainOperation(checked, '');
    for (const user of call.users) {
      if (is(user, 'extractvalue'))
        replaceAndErase(user, user.details.positions[0] === 0 ? result : FALSE);
    }
    if (!call.hasUses) erase(call);
  });
  return true;
}

function dropSaturation(site: Site, call: CallLike): boolean {
  const [, letter, name] = /^llvm\.([su])(add|sub)\.sat$/.exec(call.intrinsic ?? '') ?? [];
  const sign = letter === 's' ? 'signed' : 'unsigned';
  const checked = {
    call,
    operation: name === 'add' ? 'add' : 'sub',
    sign,
    flag: NO_WRAP_FLAG[sign],
  } as const;
  if (!name || !neverOverflows(site, checked)) return false;
  site.cx.rewrite(why`${call} never reaches a limit, so it became a plain ${name}`, () =>
    supersede(site, call, plainOperation(checked, call.name)),
  );
  return true;
}

/** `(i + 1) >> 2` is `i >> 2`, if i is a multiple of 4. Gives the operand that the instruction has afterwards. */
export function bypassLowBits(site: Site, inst: Instruction, counter: Instruction): Instruction {
  const { se } = site;
  if (!(is(inst, 'udiv') || is(inst, 'lshr')) || inst.left !== counter || inst.right.kind !== 'int')
    return counter;
  const { value, type } = inst.right;
  if (
    !isBinary(counter) ||
    counter.right.kind !== 'int' ||
    (is(inst, 'lshr') && value >= type.width)
  )
    return counter;
  const source = counter.left;
  const divisor = se.constant(is(inst, 'lshr') ? 1n << value : value, type.width);
  const quotient = se.udiv(se.of(source), divisor);
  if (!isInstruction(source) || se.of(inst) !== quotient) return counter;
  site.cx.rewrite(why`${inst} is ${formula(quotient)} with or without ${counter}`, () => {
    setOperand(inst, 0, source);
    if (se.mul([quotient, divisor]) !== se.of(source)) clearFlags(inst, Flag.exact);
  });
  site.unneeded.push(counter);
  return bypassLowBits(site, inst, source);
}
