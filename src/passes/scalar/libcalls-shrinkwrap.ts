/**
 * A call of a mathematical function whose result is unused is kept only because it may set `errno`.
 * This makes the call only for the arguments that can be an error.
 *
 *   call double @sqrt(double %x)     =>     %bad = fcmp olt double %x, 0.0
 *                                           br i1 %bad, label %cdce.call, label %cdce.end
 */
import { isNeverUndefOrPoison } from '../../core/analysis/poison';
import { calledLibraryFunction } from '../../core/facts/library';
import { mathFamilyOf, type MathName } from '../../core/facts/library/math';
import { AttributeList, AttributeSet } from '../../core/ir/attributes';
import { Builder } from '../../core/ir/builder';
import { floatOfType } from '../../core/ir/constants';
import { createBranch, createJump } from '../../core/ir/create';
import { move, setDebugLocation, setDetails, setName, setOperand } from '../../core/ir/edit';
import { argumentAttribute, mayWriteMemory } from '../../core/ir/effects';
import { is, type CallLike } from '../../core/ir/instruction';
import { mdString } from '../../core/ir/metadata';
import { scalarWidth } from '../../core/ir/types';
import type { Value } from '../../core/ir/values';
import { floatOfNumber, numberOfFloat, type FloatName } from '../../core/numeric/float';
import { present } from '../../core/support/invariant';
import { declareIntrinsic } from '../../core/syntax/intrinsic-declarations';
import { setWeights, type Weights } from '../../core/transform/branch-weights';
import { replaceTerminator } from '../../core/transform/edges';
import { splitMovingLess } from '../../core/transform/split-blocks';
import { addBlock } from '../../core/transform/terminators';
import { definePass } from '../pass';
import { why } from '../reason';

export const libcallsShrinkwrap = definePass({
  name: 'libcalls-shrinkwrap',
  className: 'LibCallsShrinkWrapPass',
  summary: 'Skip unused calls of mathematical functions unless they may set errno',
  whenIdle: 'no call of a mathematical function is made only for its errno',
  run(fn, cx) {
    const calls = fn.instructions
      .filter((inst) => is(inst, 'call'))
      .filter((call) => !call.hasUses && errorTestsOf(call));
    for (const call of calls) {
      const tests = present(errorTestsOf(call), 'the tests of a call');
      if (fn.prefersSmallCode) {
        cx.missed(
          why`${call} is made only for its errno, but a test around it would make ${fn} larger`,
        );
        continue;
      }
      const cases = tests.map(
        ([at, predicate, bound]) => why`${call.operand(at)} ${SIGNS[predicate]} ${bound}`,
      );
      const condition = cases.reduce((a, b) => why`${a} or ${b}`);
      const unsure = tests.map(([at]) => at).filter((at) => !isWellDefined(call, at));
      if (unsure.length > 0) {
        cx.note(why`${call.operand(unsure[0])} is frozen before it is branched on, since it may be
          undef or poison. LLVM 22 does not freeze it, which is wrong`);
      }
      cx.rewrite(
        why`${call} is unused, so ${call.callee} is called only if it may set errno: when ${condition}`,
        () => guard(call, tests, new Set(unsure)),
      );
    }
  },
});

const SIGNS = { olt: '<', ole: '≤', oeq: '=', oge: '≥', ogt: '>' };

/** An error is possible if any one of a function's tests holds. */
type Test = readonly [argument: number, predicate: keyof typeof SIGNS, bound: number];

const outside = (low: number, high: number): Test[] => [
  [0, 'ogt', high],
  [0, 'olt', low],
];
const BEYOND_ONE = outside(-1, 1).toReversed();
const INFINITE: Test[] = [
  [0, 'oeq', Infinity],
  [0, 'oeq', -Infinity],
];
const NOT_POSITIVE: Test[] = [[0, 'ole', 0]];

/** Arguments outside the domain, or at a pole. They are the same in every type. */
// prettier-ignore
const DOMAIN_ERRORS: Partial<Record<MathName, readonly Test[]>> = {
  acos: BEYOND_ONE, asin: BEYOND_ONE, cos: INFINITE, sin: INFINITE,
  acosh: [[0, 'olt', 1]], atanh: [[0, 'ole', -1], [0, 'oge', 1]], sqrt: [[0, 'olt', 0]],
  log: NOT_POSITIVE, log2: NOT_POSITIVE, log10: NOT_POSITIVE, logb: NOT_POSITIVE,
  log1p: [[0, 'ole', -1]],
};

/** Arguments whose result overflows or underflows, in each of these formats. */
const FORMATS: readonly FloatName[] = ['float', 'double', 'x86_fp80'];
const HYPERBOLIC = [89, 710, 11357].map((bound) => outside(-bound, bound));
const RANGE_ERRORS: Partial<Record<MathName, readonly Test[][]>> = {
  cosh: HYPERBOLIC,
  sinh: HYPERBOLIC,
  exp: [outside(-103, 88), outside(-745, 709), outside(-11399, 11356)],
  exp2: [outside(-149, 127), outside(-1074, 1023), outside(-16445, 11383)],
  exp10: [outside(-45, 38), outside(-323, 308), outside(-4950, 4932)],
  expm1: [88, 709, 11356].map((bound) => [[0, 'ogt', bound]]),
};

function errorTestsOf(call: CallLike): readonly Test[] | undefined {
  const name = calledLibraryFunction(call);
  const family = name?.startsWith('__') ? undefined : mathFamilyOf(name);
  const { type } = call;
  if (!family || type.kind !== 'float' || call.details.tail === 'musttail') return undefined;
  const format = FORMATS.indexOf(type.format.name);
  if (format < 0 || !mayWriteMemory(call)) return undefined;
  if (name === 'pow') return testsOfPower(call.operand(0));
  return DOMAIN_ERRORS[family] ?? RANGE_ERRORS[family]?.[format];
}

/** A base of `n` bits cannot overflow a `double` until the exponent passes 1024 / `n`. */
function testsOfPower(base: Value): Test[] | undefined {
  if (base.kind === 'float') {
    const number = numberOfFloat(base.value);
    return number >= 1 && number <= 255 ? [[1, 'ogt', 127]] : undefined;
  }
  const width = is(base, 'uitofp') || is(base, 'sitofp') ? scalarWidth(base.value.type) : 0;
  return [8, 16, 32].includes(width) ? [...NOT_POSITIVE, [1, 'ogt', 1024 / width]] : undefined;
}

const UNLIKELY: Weights = [1n, (1n << 20n) - 1n];

function isWellDefined(call: CallLike, argument: number): boolean {
  if (argumentAttribute(call, argument, 'noundef')) return true;
  return isNeverUndefOrPoison(call.operand(argument));
}

function guard(call: CallLike, tests: readonly Test[], toFreeze: ReadonlySet<number>): void {
  const { fn } = call;
  const builder = new Builder(call);
  for (const at of toFreeze) setOperand(call, at, builder.freeze(call.operand(at)));
  const condition = tests
    .toReversed()
    .map((test) => buildTest(builder, call, test))
    .reduce((later, earlier) => builder.binary('or', earlier, later));
  const [block, end] = splitMovingLess(call, '');
  const rare = addBlock('cdce.call', fn, end, createJump(end));
  setName(end, 'cdce.end');
  setDebugLocation(rare.terminator, call.debugLocation);
  move(call, rare.terminator);
  setWeights(replaceTerminator(block, createBranch(condition, rare, end)), UNLIKELY);
}

function buildTest(builder: Builder, call: CallLike, [at, predicate, bound]: Test): Value {
  const { type, fn } = call;
  const operands = [call.operand(at), floatOfType(type, floatOfNumber(bound))] as const;
  if (!fn.attributes.fn.has('strictfp')) return builder.compare(predicate, ...operands);
  const settings = [predicate, 'fpexcept.strict'].map((text) =>
    fn.module.metadata.asValue(mdString(text)),
  );
  const test = builder.call(
    declareIntrinsic(fn.module, 'llvm.experimental.constrained.fcmp', [type]),
    [...operands, ...settings],
  );
  setDetails(test, {
    attributes: AttributeList.EMPTY.withFunction(AttributeSet.of([{ name: 'strictfp' }])),
  });
  return test;
}
