/** A loop that only looks for the zero at the end of a string takes as many steps as `strlen` says. */
import { isConditional } from '../../../core/analysis/block-shape';
import type { Loop } from '../../../core/analysis/loops';
import type { ScalarEvolution } from '../../../core/analysis/scalar-evolution';
import { isAffine } from '../../../core/analysis/scalar-evolution/expressions';
import { canEmit } from '../../../core/facts/library';
import type { BasicBlock } from '../../../core/ir/block';
import { Builder } from '../../../core/ir/builder';
import { integerOfType, integerValue } from '../../../core/ir/constants';
import { setOperand } from '../../../core/ir/edit';
import { isSimpleAccess, mayHaveSideEffects } from '../../../core/ir/effects';
import { is } from '../../../core/ir/instruction';
import { moduleFlag } from '../../../core/ir/module-flags';
import { I1, PTR } from '../../../core/ir/types';
import type { Value } from '../../../core/ir/values';
import { eraseDeadChains, replaceAndErase } from '../../../core/transform/dead-code';
import { Expander } from '../../../core/transform/expander';
import { callLibraryFunction } from '../../../core/transform/library-calls';
import type { PassContext } from '../../pass';
import { why } from '../../reason';
import { formula } from '../../shared/evolution-reasons';

/** For a loop of one block: the value that must not be zero for it to go round. */
export function testedForZero({ terminator }: BasicBlock, onward: BasicBlock): Value | undefined {
  const test = isConditional(terminator) ? terminator.condition : undefined;
  if (!is(test, 'icmp') || integerValue(test.right) !== 0n || terminator.block.uniqueSuccessor)
    return undefined;
  return test.details.predicate === (terminator.successors[0] === onward ? 'ne' : 'eq')
    ? test.left
    : undefined;
}

const MAX_BODY_SIZE = 14;

export function measureStringAtOnce(
  se: ScalarEvolution,
  loop: Loop,
  preheader: BasicBlock,
  cx: PassContext<unknown>,
): void {
  const { header } = loop;
  const { fn, instructions, terminator } = header;
  const character = testedForZero(header, header);
  if (
    !is(character, 'load') ||
    !isSimpleAccess(character) ||
    character.pointer.type !== PTR ||
    loop.isInvariant(character)
  )
    return;
  const address = se.of(character.pointer);
  const size = se.widthOf(character) / 8;
  if (
    !isAffine(address, loop) ||
    address.operands[1].constant !== BigInt(Math.ceil(size)) ||
    !Number.isInteger(size)
  )
    return;
  const name = size === 1 ? 'strlen' : 'wcslen';
  if (
    (size > 1 && moduleFlag(fn.module, 'wchar_size')?.integerAt(2) !== BigInt(size)) ||
    !canEmit(name, fn)
  )
    return;

  const results = loop.exits.flatMap(({ phis }) => phis);
  const isCounter = (value: Value): boolean =>
    se.has(value) && isAffine(se.of(value), loop) && se.of(value).operands[1].kind === 'constant';
  if (
    instructions.length > MAX_BODY_SIZE ||
    instructions.some(mayHaveSideEffects) ||
    !results.every(isCounter)
  )
    return;
  cx.rewrite(
    why`The loop at ${header} only looks for the end of the string at ${formula(address.operands[0])}, which ${name} now finds`,
    () => {
      const expander = new Expander(se, { name });
      const place = preheader.terminator;
      const builder = new Builder(place);
      builder.debugLocation = terminator.debugLocation;
      const length = se.of(
        callLibraryFunction(builder, name, [expander.expand(address.operands[0], place)]),
      );
      for (const phi of results) {
        const [start, step] = se.of(phi).operands;
        const [inside] = phi.operands;
        replaceAndErase(
          phi,
          expander.expand(
            se.add([start, se.mul([step, se.resize('signed', length, step.width)])]),
            place,
          ),
        );
        eraseDeadChains([inside]);
      }
      setOperand(terminator, 0, integerOfType(I1, terminator.successors[0] !== header));
    },
  );
}
