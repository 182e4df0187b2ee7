/**
 * A scalable vector has `vscale` times as many lanes as its type says. Functions that use one are
 * checked for a few values of `vscale`, each time as the same functions on fixed vectors.
 */
import { copyAround } from '../core/analysis/call-graph/reach';
import { integerOfType } from '../core/ir/constants';
import { setOperand } from '../core/ir/edit';
import type { IRFunction } from '../core/ir/function';
import { isCallLike, type Instruction } from '../core/ir/instruction';
import { accessedType } from '../core/ir/memory-operations';
import { allocationSize, isScalable, storeSize } from '../core/ir/type-layout';
import { vectorType, type Type } from '../core/ir/types';
import { SourceText } from '../core/support/diagnostic';
import { enumerated } from '../core/support/words';
import { parseModule } from '../core/syntax/parse-module';
import { printModule } from '../core/syntax/print-module';
import { verifyFunction } from '../core/verify';
import type { Pair } from './judge';
import { exampleIn, RANKS, type Verdict } from './verdict';

const USUAL_COUNT = 2;

function isScaled(inst: Instruction): boolean {
  const { operands, details } = inst;
  const types = [inst.type, details.elementType ?? [], ...operands.map(({ type }) => type)].flat();
  return types.some(isScalable) || (isCallLike(inst) && inst.intrinsic === 'llvm.vscale');
}

/** Its least `vscale` and its greatest, which is 0 if there is no limit. */
function rangeOf({ attributes }: IRFunction): number[] {
  const [least = 1, most = least] = attributes.fn.get('vscale_range')?.numbers ?? [1, 0];
  return [least, most].map(Number);
}

/** Gives nothing for a pair that has no scalable vectors, or that has no fixed form. */
export async function checkByVscale(
  pair: Pair,
  check: (fixed: Pair) => Promise<Verdict>,
): Promise<Verdict | undefined> {
  const sides = [pair.source, pair.target];
  if (!sides.some(({ instructions }) => instructions.some(isScaled))) return undefined;
  const [least, most] = rangeOf(pair.source);
  if (rangeOf(pair.target).join() !== [least, most].join()) return undefined;
  const values = Array.from({ length: USUAL_COUNT }, (_, at) => least << at).filter(
    (vscale) => most === 0 || vscale <= most,
  );
  const verdicts: Verdict[] = [];
  for (const vscale of values) {
    const [source, target] = sides.map((fn) => fixedForm(fn, vscale));
    if (!source || !target) return undefined;
    const verdict = await check({ source, target, ignoresCallers: pair.ignoresCallers });
    verdicts.push(exampleIn(verdict) ? shownIn({ source, target }, vscale, verdict) : verdict);
    if (verdict.kind === 'counterexample') break;
  }
  const [worst] = verdicts.toSorted((a, b) => RANKS[b.kind] - RANKS[a.kind]);
  if (exampleIn(worst) || (worst.kind === 'proved' && values.at(-1) === most)) return worst;
  const where = `with vscale at ${enumerated(values.map(String), USUAL_COUNT)}`;
  return worst.kind === 'proved'
    ? { kind: 'bounded', detail: `${where}, it holds for all inputs` }
    : { ...worst, detail: `${where}, ${worst.detail}` };
}

function shownIn(pair: Pair, vscale: number, verdict: Verdict): Verdict {
  const example = exampleIn(verdict);
  if (!example || !('example' in verdict)) return verdict;
  const [source, target] = (['source', 'target'] as const).map((side) => ({
    ...example[side],
    module: printModule(pair[side].module),
  }));
  const detail = `with vscale at ${vscale}, ${verdict.detail}`;
  return { ...verdict, detail, example: { ...example, source, target } };
}

function fixedForm(fn: IRFunction, vscale: number): IRFunction | undefined {
  const copy = copyAround(fn.module, [fn]);
  const instructions = copy.definitions.flatMap((one) => one.instructions);
  if (!instructions.every((inst) => keepsLayout(inst, vscale))) return undefined;
  for (const inst of instructions) scalePosition(inst, vscale);
  const text = printModule(copy)
    .replace(/<vscale x (\d+) x /g, (_, count) => `<${vscale * Number(count)} x `)
    .replace(/^declare .*@llvm\.vscale\..*$/gm, '')
    .replace(/@llvm\.vscale\.(i\d+)\(\)/g, `@llvm.umax.$1($1 ${vscale}, $1 ${vscale})`);
  const { module } = parseModule(new SourceText(text), '');
  if (module?.definitions.some((one) => verifyFunction(one).length > 0)) return undefined;
  return module?.definitions[copy.definitions.findIndex(({ id }) => id === fn.id)];
}

/** The position of a scalable part of a vector counts in multiples of `vscale`. */
function scalePosition(inst: Instruction, vscale: number): void {
  if (!isCallLike(inst) || !/^llvm\.vector\.(insert|extract)$/.test(inst.intrinsic ?? '')) return;
  const part = inst.argumentCount === 3 ? inst.operand(1) : inst;
  const index = inst.argumentCount - 1;
  const position = inst.operand(index);
  if (isScalable(part.type) && position.kind === 'int')
    setOperand(inst, index, integerOfType(position.type, position.value * BigInt(vscale)));
}

/** Whether the fixed vector takes as many bytes as the scalable one, which `<vscale x 2 x i1>` does not. */
function keepsLayout(inst: Instruction, vscale: number): boolean {
  const isAccess = inst.opcode === 'load' || inst.opcode === 'store';
  const type: Type | undefined = isAccess ? accessedType(inst) : inst.details.elementType;
  if (!type || !isScalable(type)) return true;
  if (type.kind !== 'vector') return false;
  const { layout } = inst.fn.module;
  const fixed = vectorType(type.element, type.length * vscale);
  return [storeSize, allocationSize].every(
    (size) => size(layout, fixed) === size(layout, type) * BigInt(vscale),
  );
}
