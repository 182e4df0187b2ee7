/** Mutations of promises, which the fuzzer's own leave alone, and whether a bound covers a run. */
import { setDetails, setFlags, setFunctionAttributes } from '../../../src/core/ir/edit';
import { Flag } from '../../../src/core/ir/flags';
import type { IRFunction } from '../../../src/core/ir/function';
import { isCallLike } from '../../../src/core/ir/instruction';
import type { AttributeList } from '../../../src/core/ir/attributes';
import { parseAttributeList } from '../../../src/core/syntax/intrinsic-declarations';
import { Machine } from '../../../src/interpreter/machine';
import type { Scenario } from '../../../src/interpreter/scenario';
import type { Random } from '../../../src/core/support/random';

const OF_FUNCTIONS =
  'nounwind|willreturn|noreturn|nofree|memory(none)|memory(read)|memory(argmem: readwrite)'.split(
    '|',
  );
const OF_VALUES =
  'noundef|nonnull|align 8|dereferenceable(8)|noalias|range(i8 0, 100)|nofpclass(nan)'.split('|');
const OF_PARAMETERS = [
  ...OF_VALUES,
  ...'readonly|writeonly|readnone|captures(none)|returned|initializes((0, 4))|dead_on_return'.split(
    '|',
  ),
];

function withOneMore(list: AttributeList, count: number, random: Random) {
  const [fn, result, parameter] = [OF_FUNCTIONS, OF_VALUES, OF_PARAMETERS].map((words) =>
    random.pick(words),
  );
  const added = parseAttributeList({ fn, result, parameters: [parameter] });
  const place = random.below(count + 2);
  if (place === count) return list.withFunction(list.fn.with(...added.fn.all));
  if (place > count) return list.withResult(list.result.with(...added.result.all));
  return list.withParameter(place, list.parameter(place).with(...added.parameter(0).all));
}

/** Adds a promise, or changes what kind of access an instruction makes. */
export function claimMore(fn: IRFunction, random: Random) {
  const touching = fn.instructions.filter(
    (inst) => isCallLike(inst) || inst.opcode === 'load' || inst.opcode === 'store',
  );
  const inst = touching.length > 0 && random.chance(0.6) ? random.pick(touching) : undefined;
  if (!inst) setFunctionAttributes(fn, withOneMore(fn.attributes, fn.args.length, random));
  else if (isCallLike(inst)) {
    const attributes = withOneMore(inst.details.attributes, inst.argumentCount, random);
    setDetails(inst, random.chance(0.15) ? { tail: 'tail' } : { attributes });
  } else if (random.chance(0.3)) setFlags(inst, inst.flags ^ Flag.volatile);
  else setDetails(inst, { align: 2 ** random.below(6) });
}

/** Whether the run is sure to be within the bound: it comes to no instruction more often. */
export function isShort(fn: IRFunction, scenario: Scenario, turns: number) {
  const machine = new Machine(fn, scenario);
  const visits = new Map<unknown, number>();
  for (let outcome = machine.run(0); !outcome; outcome = machine.run(1)) {
    const count = (visits.get(machine.instruction) ?? 0) + 1;
    if (count > turns) return false;
    visits.set(machine.instruction, count);
  }
  return true;
}
