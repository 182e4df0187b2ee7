/**
 * Prints the bits that matter of each live integer instruction, and of each of its operands.
 *
 *   DemandedBits: 0xff for   %k = lshr i32 %w, 2
 *   DemandedBits: 0x3fc for %w in   %k = lshr i32 %w, 2
 */
import { DemandedBits, isIntegerValued } from '../../core/analysis/demanded-bits';
import { laneWidth, queryAt } from '../../core/analysis/values/query';
import { isSized } from '../../core/ir/type-layout';
import { allOnes } from '../../core/numeric/integer';
import { textOfBytes } from '../../core/support/bytes';
import { MAX_TEXT_LENGTH, MAX_TEXT_MEGABYTES, OverLimit } from '../../core/support/limits';
import { writerForFunction } from '../../core/syntax/print-module';
import { instructionText } from '../../core/syntax/print/instructions';
import { definePass } from '../pass';

export const printDemandedBits = definePass({
  name: 'print<demanded-bits>',
  className: 'DemandedBitsPrinterPass',
  summary: 'Print which bits of each integer have any effect',
  whenIdle: 'it only prints',
  isRequired: true,
  run(fn, cx) {
    const bits = new DemandedBits(fn);
    const writer = writerForFunction(fn);
    const lines = [
      `Printing analysis 'Demanded Bits Analysis' for function '${textOfBytes(fn.name)}':`,
    ];
    let length = 0;
    for (const inst of fn.instructions) {
      if (!isIntegerValued(inst) || bits.isDead(inst)) continue;
      const text = instructionText(writer, inst);
      // Each operand's line repeats the instruction, so a wide phi takes quadratic room.
      length += text.length * (1 + inst.operandCount);
      if (length > MAX_TEXT_LENGTH) {
        throw new OverLimit(`it prints at most ${MAX_TEXT_MEGABYTES} MB for one function`);
      }
      const report = (mask: bigint, subject: string): number =>
        lines.push(`DemandedBits: 0x${mask.toString(16)} for ${subject}  ${text}`);
      report(bits.of(inst), '');
      for (const [index, operand] of inst.operands.entries()) {
        if (!isSized(operand.type)) continue;
        const mask = isIntegerValued(operand)
          ? bits.ofOperand(inst, index)
          : allOnes(laneWidth(operand.type, queryAt(inst)));
        report(mask, `${writer.value(operand)} in `);
      }
    }
    cx.print(`${lines.join('\n')}\n`);
  },
});
