/**
 * Bit-tracking dead code elimination: deletes an instruction if no bit of its result matters, and
 * skips one that changes no bit that matters.
 *
 *   %t = mul i32 %x, %y
 *   %u = shl i32 %t, 8               %u = shl i32 0, 8
 *   %v = or i32 %u, %z        =>     %v = or i32 %u, %z
 *   %r = trunc i32 %v to i8          %r = trunc i32 %v to i8
 */
import { DemandedBits, isIntegerValued } from '../../core/analysis/demanded-bits';
import { Builder } from '../../core/ir/builder';
import { integerValue, nullValue } from '../../core/ir/constants';
import { replaceAllUses, setUse } from '../../core/ir/edit';
import { mayHaveSideEffects } from '../../core/ir/effects';
import { is, type Instruction } from '../../core/ir/instruction';
import { scalarWidth } from '../../core/ir/types';
import { isConstant, type Value } from '../../core/ir/values';
import { allOnes } from '../../core/numeric/integer';
import { wouldBeDeadIfUnused } from '../../core/transform/dead-code';
import { dropPoisonAnnotations } from '../../core/transform/drop-annotations';
import { definePass, type PassContext } from '../pass';
import { why } from '../reason';
import { eraseDeadSet } from '../shared/erase-unused';

export const bdce = definePass({
  name: 'bdce',
  className: 'BDCEPass',
  summary: 'Delete computations of bits that nothing looks at',
  whenIdle: 'some bit of every instruction matters',
  run(fn, cx) {
    const bits = new DemandedBits(fn);
    const editor = new BitEditor(bits, cx);
    const dead: Instruction[] = [];
    for (const inst of fn.instructions) {
      if (!inst.hasUses && mayHaveSideEffects(inst)) continue;
      const isUnseen = isIntegerValued(inst) && bits.of(inst) === 0n && wouldBeDeadIfUnused(inst);
      if (bits.isDead(inst) || isUnseen || editor.bypass(inst)) dead.push(inst);
      else editor.zeroDeadOperands(inst);
    }
    eraseDeadSet(dead.reverse(), 'no bit of it is needed', cx);
  },
});

/** Makes edits that change bits which are not demanded. */
class BitEditor {
  private readonly stripped = new Set<Instruction>();

  constructor(
    private readonly bits: DemandedBits,
    private readonly cx: PassContext<unknown>,
  ) {}

  /** Gives its users something simpler with the same demanded bits, and tells whether it could. */
  bypass(inst: Instruction): boolean {
    if (!isIntegerValued(inst)) return false;
    const demanded = this.bits.of(inst);
    const replace = (outcome: string, make: () => Value): true => {
      this.cx.rewrite(
        why`Only the bits ${`0x${demanded.toString(16)}`} of ${inst} are demanded, so ${outcome}`,
        () => {
          this.stripUsers(inst);
          replaceAllUses(inst, make());
        },
      );
      return true;
    };
    if (is(inst, 'sext') && demanded <= allOnes(scalarWidth(inst.value.type))) {
      return replace('a zext will do', () =>
        new Builder(inst).cast('zext', inst.value, inst.type, inst.name),
      );
    }
    if (!is(inst, 'and') && !is(inst, 'or') && !is(inst, 'xor')) return false;
    const mask = integerValue(inst.right);
    // With every bit demanded it would be a plain identity, which is `instsimplify`'s work.
    const isWhole = demanded === allOnes(scalarWidth(inst.type));
    if (mask === undefined || isWhole || inst.left === inst) return false;
    const changed = inst.opcode === 'and' ? ~mask : mask;
    return (
      (changed & demanded) === 0n && replace('its constant makes no difference', () => inst.left)
    );
  }

  zeroDeadOperands(inst: Instruction): void {
    for (const use of inst.operandUses) {
      if (!this.bits.isDeadUse(use) || isConstant(use.value)) continue;
      this.cx.rewrite(why`${inst} demands no bit of ${use.value}, so 0 will do for it`, () => {
        this.stripUsers(inst);
        // A `range` on a funnel shift may have rested on the operand.
        if (is(inst, 'call')) dropPoisonAnnotations(inst);
        setUse(use, nullValue(use.value.type));
      });
    }
  }

  /** A flag such as `nsw` speaks of all bits, so it goes wherever the changed ones can reach. */
  private stripUsers(changed: Instruction): void {
    const pending = [changed];
    for (let inst = pending.pop(); inst; inst = pending.pop()) {
      if (this.bits.of(inst) === allOnes(scalarWidth(inst.type))) continue;
      for (const user of inst.users) {
        if (user.kind !== 'instruction' || !isIntegerValued(user) || this.stripped.has(user))
          continue;
        this.stripped.add(user);
        dropPoisonAnnotations(user);
        pending.push(user);
      }
    }
  }
}
