/**
 * Shows that a run never ends, by finding it twice in one state. This is Brent's algorithm: now and
 * then the state is remembered, and for a while after that each step is compared with it.
 */
import { cachedAnalysis } from '../core/analysis/manager';
import { loopsOf, type Loop } from '../core/analysis/loops';
import type { BasicBlock } from '../core/ir/block';
import { isCallLike, type Instruction } from '../core/ir/instruction';
import { codeOf, type Frame } from './frame';
import type { Machine } from './machine';
import type { Contents, MemoryObject } from './memory';
import { Stop, undefinedBehaviour } from './stop';
import { isSameValue, type RuntimeValue } from './values';
import { Vow } from './vows';

const FIRST_LOOK = 128;
/** Each look lasts for this share of the steps before it. */
const LOOK_SHARE = 1 / 8;

/** The slots of the values that can affect where a function goes, or what it does to memory. */
const decisiveSlots = cachedAnalysis('function', (fn) => {
  const acts = (inst: Instruction): boolean =>
    inst.isTerminator ? inst.opcode !== 'ret' : 'align' in inst.details || isCallLike(inst);
  const found = new Set(fn.instructions.filter(acts));
  // The set grows while it is walked.
  for (const inst of found) {
    for (const operand of inst.operands) if (operand.kind === 'instruction') found.add(operand);
  }
  return [...found].map((inst) => codeOf(fn).slotOf(inst));
});

function holdsSame(object: MemoryObject, before: Contents | undefined): boolean {
  if (!before || before.cells.some((cell, at) => cell !== object.cells[at])) return false;
  return (object.marks ?? []).every((mark, at) => isSameValue(mark, before.marks?.[at]));
}

interface Sighting {
  readonly frame: Frame;
  readonly position: number;
  readonly values: readonly (RuntimeValue | undefined)[];
  readonly events: number;
  /** Remembered only once the values have come round, since it may be large. */
  memory?: Map<MemoryObject, Contents>;
  readonly blocks: Set<BasicBlock>;
}

export class CycleFinder {
  /** The step at which it next wants to look. */
  nextLook = FIRST_LOOK;
  private lookEnd = 0;
  private seen: Sighting | undefined = undefined;

  constructor(private readonly machine: Machine) {}

  /** Called before a step. Ends the run if it has been in this state before. */
  look(): void {
    const { machine } = this;
    const { frame, steps } = machine;
    if (this.lookEnd < this.nextLook) {
      this.lookEnd = steps + FIRST_LOOK + steps * LOOK_SHARE;
      this.seen = undefined;
    }
    if (steps >= this.lookEnd) {
      this.nextLook = 2 * steps;
      return;
    }
    const inst = frame.code.instructions[frame.next];
    // A library function may have a state of its own, or print.
    const callee = isCallLike(inst) ? inst.callee : undefined;
    const isOwn = callee?.kind === 'function' && (!callee.isDeclaration || callee.intrinsic);
    if (callee && !isOwn) this.seen = undefined;
    else if (this.seen?.frame.isActive) this.compare(this.seen, inst);
    else if (inst.isTerminator) {
      const [position, values] = [frame.next, frame.values.slice()];
      const events = machine.outside.events.length;
      this.seen = { frame, position, values, events, blocks: new Set() };
    }
  }

  private compare(seen: Sighting, inst: Instruction): void {
    const { frame, memory, outside } = this.machine;
    if (frame !== seen.frame) return;
    seen.blocks.add(inst.block);
    if (frame.next !== seen.position || outside.events.length !== seen.events) return;
    const isRepeated = (slot: number): boolean =>
      isSameValue(frame.values[slot], seen.values[slot]);
    if (!decisiveSlots(frame.code.fn).every(isRepeated)) return;
    const objects = [...memory.objects];
    const before = seen.memory;
    if (!before) seen.memory = new Map(objects.map((one) => [one, memory.contentsOf(one)]));
    else if (objects.every((one) => holdsSame(one, before.get(one)))) this.stop(seen);
    else this.lookEnd = this.machine.steps;
  }

  private stop({ frame, blocks }: Sighting): never {
    const { labels } = this.machine;
    const { fn } = frame.code;
    const [first] = blocks;
    let loop: Loop | undefined = loopsOf(fn).loopOf(first);
    while (loop && ![...blocks].every((block) => loop?.has(block))) loop = loop.parent;
    const message = `the loop at ${labels.of(loop?.header ?? first)} never ends`;
    while (loop && !loop.property('llvm.loop.mustprogress')) loop = loop.parent;
    if (frame.innermostWith(Vow.willreturn)) undefinedBehaviour(`${message}, against willreturn`);
    if (loop || frame.vows & Vow.mustprogress) {
      undefinedBehaviour(`${message}, against mustprogress`);
    }
    throw new Stop({ kind: 'limit', message, isEndless: true });
  }
}
