/** Calls of the C library that are cheaper as a few instructions, or a few branches. */
import { constantBytesAt } from '../../core/analysis/constant-strings';
import { bytesUnlessNull, dereferenceableBytes } from '../../core/analysis/pointers';
import { possibleClasses } from '../../core/analysis/values/float-classes';
import { queryAt } from '../../core/analysis/values/query';
import { calledLibraryFunction } from '../../core/facts/library';
import { calledMathFunction } from '../../core/facts/library/math';
import { hasFastSqrt } from '../../core/facts/target/capabilities';
import { BasicBlock } from '../../core/ir/block';
import { Builder } from '../../core/ir/builder';
import {
  constantInt,
  integerOfType,
  integerValue,
  isNullValue,
  nullValue,
} from '../../core/ir/constants';
import {
  createBranch,
  createJump,
  createLoad,
  createSwitch,
  plainAccess,
} from '../../core/ir/create';
import { setFlags } from '../../core/ir/edit';
import { FAST_MATH, Flag, INBOUNDS } from '../../core/ir/flags';
import { is, type CallLike, type Instruction } from '../../core/ir/instruction';
import { indexType } from '../../core/ir/type-layout';
import { I64, I8 } from '../../core/ir/types';
import { isConstant } from '../../core/ir/values';
import { FloatClass } from '../../core/numeric/float-class';
import { declareIntrinsic } from '../../core/syntax/intrinsic-declarations';
import { replaceAndErase } from '../../core/transform/dead-code';
import { replaceTerminator } from '../../core/transform/edges';
import { addPhi } from '../../core/transform/phis';
import { splitBlock } from '../../core/transform/split-blocks';
import { addBlock, setSuccessor } from '../../core/transform/terminators';
import { why } from '../reason';
import type { Idiom } from './idiom';

/** `sqrt` sets `errno` only for a negative number. Without that it is one instruction. */
export const takeSquareRoot: Idiom = (call, cx) => {
  if (!is(call, 'call') || calledMathFunction(call) !== 'sqrt' || call.intrinsic) return false;
  const [x] = call.args;
  const { negativeInfinity, negativeNormal, negativeSubnormal } = FloatClass;
  const isNegative =
    possibleClasses(x, queryAt(call)) & (negativeInfinity | negativeNormal | negativeSubnormal);
  if ((isNegative && !call.has(Flag.nnan)) || !hasFastSqrt(call.fn, call.type)) return false;
  cx.rewrite(why`${call} never sets errno, so the intrinsic will do`, () => {
    const root = new Builder(call).call(
      declareIntrinsic(call.fn.module, 'llvm.sqrt', [x.type]),
      [x],
      'sqrt',
    );
    setFlags(root, call.flags & FAST_MATH);
    replaceAndErase(call, root);
  });
  return true;
};

const MAX_BYTES_INLINED = 3;

/** Within a rewrite: cuts the block in two above the call. `add` makes a block between the two. */
function openBlockAt(
  call: Instruction,
  suffix: string,
): [head: BasicBlock, tail: BasicBlock, add: (name: string) => BasicBlock] {
  const head = call.block;
  const tail = splitBlock(call, `${head.name}.${suffix}`);
  return [head, tail, (name) => addBlock(name, call.fn, tail, createJump(tail))];
}

function builderIn(block: BasicBlock, { debugLocation }: Instruction): Builder {
  return Object.assign(new Builder(block.terminator), { debugLocation });
}

/** The bytes of the one constant string that take part in the comparison, and which argument it is. */
function comparedBytes(call: CallLike): [bytes: string, at: number] | undefined {
  const strings = call.args.slice(0, 2).map(constantBytesAt);
  const at = strings.findIndex((string) => string !== undefined);
  const string = strings[at];
  const limit = call.argumentCount > 2 ? integerValue(call.operand(2)) : Infinity;
  if (string === undefined || strings[1 - at] !== undefined || limit === undefined)
    return undefined;
  const length = Math.min(Number(limit), string.indexOf('\0') + 1 || Infinity);
  const fits = length >= 2 && length <= Math.min(string.length, MAX_BYTES_INLINED);
  return fits ? [string.slice(0, length), at] : undefined;
}

/** `strcmp(s, "-h")` subtracts byte after byte, and stops at the first difference. */
export const inlineStringComparison: Idiom = (call, cx) => {
  if (!is(call, 'call') || !['strcmp', 'strncmp'].includes(calledLibraryFunction(call) ?? ''))
    return false;
  const [bytes, at = 0] = comparedBytes(call) ?? [];
  const isSignTested =
    call.hasUses && call.users.every((user) => is(user, 'icmp') && isNullValue(user.right));
  const text = call.operand(1 - at);
  // Where several bytes are sure to be there, `memcmp` does better.
  if (!bytes || !isSignTested || bytesUnlessNull(text) > 1n) return false;
  if (dereferenceableBytes(call.fn.module.layout, text) > 1n) return false;
  cx.rewrite(
    why`${call} looks at ${bytes.length} bytes at most, which are compared in place`,
    () => {
      const [head, , add] = openBlockAt(call, 'tail');
      const steps = Array.from(bytes, (_, index) => add(`sub_${index}`));
      const done = add('ne');
      setSuccessor(head.terminator, 0, steps[0]);
      const differences = steps.map((block, index) => {
        const builder = builderIn(block, call);
        const address = builder.address(I8, text, [constantInt(I64, index)], '', INBOUNDS);
        const byte = builder.cast(
          'zext',
          builder.add(createLoad(I8, address, plainAccess(1))),
          call.type,
        );
        const known = integerOfType(call.type, bytes.charCodeAt(index));
        const value =
          at === 0 ? builder.binary('sub', known, byte) : builder.binary('sub', byte, known);
        const next = steps.at(index + 1);
        const exit = next
          ? createBranch(builder.compare('ne', value, nullValue(call.type)), done, next)
          : createJump(done);
        replaceTerminator(block, exit);
        return { value, block };
      });
      replaceAndErase(call, addPhi(done, call.type, differences, ''));
    },
  );
  return true;
};

/** `memchr("ab", c, 2)` is a `switch` on `c`. */
export const inlineByteSearch: Idiom = (call, cx) => {
  if (!is(call, 'call') || calledLibraryFunction(call) !== 'memchr') return false;
  const [start, wanted, length] = call.args;
  const [string, count] = [constantBytesAt(start), integerValue(length)];
  if (string === undefined || count === undefined || isConstant(wanted)) return false;
  if (count > Math.min(string.length, MAX_BYTES_INLINED)) return false;
  cx.rewrite(why`${call} looks among ${count} known bytes, as a switch can`, () => {
    const [head, tail, add] = openBlockAt(call, 'split');
    const found = add('memchr.success');
    const type = indexType(call.fn.module.layout, call.type);
    const cases = Array.from(new Set(string.slice(0, Number(count))), (letter) => ({
      value: constantInt(I8, letter.charCodeAt(0)),
      block: addBlock('memchr.case', call.fn, found, createJump(found)),
      index: integerOfType(type, string.indexOf(letter)),
    }));
    const byte = builderIn(head, call).cast('trunc', wanted, I8);
    replaceTerminator(head, createSwitch(byte, tail, cases));
    const entries = cases.map(({ block, index }) => ({ block, value: index }));
    const address = builderIn(found, call).address(
      I8,
      start,
      [addPhi(found, type, entries, 'memchr.idx')],
      '',
      INBOUNDS,
    );
    const results = [
      { block: head, value: nullValue(call.type) },
      { block: found, value: address },
    ];
    replaceAndErase(call, addPhi(tail, call.type, results, call.name));
  });
  return true;
};
