/**
 * Prints the expression of each integer and pointer, and the counts of each loop. It changes nothing.
 *
 *   %i = phi i32 [ 0, %entry ], [ %next, %loop ]
 *   -->  {0,+,1}<nuw><nsw><%loop> U: [0,10) S: [0,10)    Exits: 9
 */
import { innerLoopsFirst, LoopForest, type Loop } from '../../core/analysis/loops';
import { ScalarEvolution } from '../../core/analysis/scalar-evolution';
import { tripMultiple } from '../../core/analysis/scalar-evolution/counts';
import type { Count } from '../../core/analysis/scalar-evolution/counts/count';
import type { Expression } from '../../core/analysis/scalar-evolution/expressions';
import { textOf } from '../../core/analysis/scalar-evolution/spelling';
import { isCompare, type Instruction } from '../../core/ir/instruction';
import { toSigned } from '../../core/numeric/integer';
import type { IntegerRange } from '../../core/numeric/range';
import { writerForFunction } from '../../core/syntax/print-module';
import { writeFunction } from '../../core/syntax/print/function';
import { ValueLabels } from '../../core/syntax/value-labels';
import { definePass } from '../pass';

export const printScalarEvolution = definePass({
  name: 'print<scalar-evolution>',
  className: 'ScalarEvolutionPrinterPass',
  summary: 'Print how each value evolves, and how often each loop runs',
  whenIdle: 'it only prints',
  isRequired: true,
  run(fn, cx) {
    const se = new ScalarEvolution(fn, new LoopForest(fn));
    const report = new Report(se, new ValueLabels(fn.module));
    const values = fn.instructions.filter((inst) => se.has(inst) && !isCompare(inst));
    const texts = new Map<number, string>();
    writeFunction(writerForFunction(fn), fn, (text, ownerId) => texts.set(ownerId, text));
    const lines = [
      `Printing analysis 'Scalar Evolution Analysis' for function '${fn.name}':`,
      `Classifying expressions for: ${report.labels.of(fn)}`,
      ...values.flatMap((inst) => [texts.get(inst.id), `  -->  ${report.describeValue(inst)}`]),
      `Determining loop execution counts for: ${report.labels.of(fn)}`,
      ...innerLoopsFirst(se.forest.roots).flatMap((loop) => report.describeLoop(loop)),
    ];
    cx.print(`${lines.join('\n')}\n`);
  },
});

function textOfRange(range: IntegerRange): string {
  if (range.isFull || range.isEmpty) return range.isFull ? 'full-set' : 'empty-set';
  return `[${toSigned(range.lower, range.width)},${toSigned(range.upper, range.width)})`;
}

class Report {
  constructor(
    private readonly se: ScalarEvolution,
    readonly labels: ValueLabels,
  ) {}

  describeValue(inst: Instruction): string {
    const { se } = this;
    const loop = se.forest.loopOf(inst.block);
    const own = se.of(inst);
    const forms = [this.withRanges(own)];
    const here = se.seenFrom(own, loop);
    if (here !== own) forms.push(this.withRanges(here));
    if (!loop) return forms.join('  -->  ');
    const last = se.seenFrom(own, loop.parent);
    const exits = se.isInvariant(last, loop) ? this.text(last) : '<<Unknown>>';
    return `${forms.join('  -->  ')}\t\tExits: ${exits}\t\tLoopDispositions: { ${this.dispositions(own, loop)} }`;
  }

  describeLoop(loop: Loop): string[] {
    const counts = this.se.countsOf(loop);
    const { exitingBlocks } = loop;
    const title = `Loop ${this.labels.of(loop.header)}: `;
    const byExit = (what: string, pick: (count: Count) => Expression | undefined): string[] =>
      (exitingBlocks.length > 1 ? exitingBlocks : []).map((block) => {
        const count = pick(counts.exits.get(block) ?? {});
        return `  ${what} for ${block.name}: ${count ? this.typed(count) : '***COULDNOTCOMPUTE***'}`;
      });
    const orZero = counts.isMaxOrZero ? ', actual taken count either this or zero.' : '';
    const bound = (what: string, count: Expression | undefined): string =>
      count
        ? `${title}${what} backedge-taken count is ${this.typed(count)}${orZero}`
        : `${title}Unpredictable ${what} backedge-taken count. `;
    const { exact, constantMax, symbolicMax } = counts;
    const most =
      symbolicMax && constantMax !== undefined
        ? this.se.constant(constantMax, symbolicMax.width)
        : undefined;
    return [
      title +
        (exitingBlocks.length === 1 ? '' : '<multiple exits> ') +
        (exact
          ? `backedge-taken count is ${this.typed(exact)}`
          : 'Unpredictable backedge-taken count.'),
      ...byExit('exit count', (count) => count.exact),
      bound('constant max', most),
      bound('symbolic max', symbolicMax),
      ...byExit('symbolic max exit count', (count) => count.symbolicMax),
      ...(exact ? [`${title}Trip multiple is ${tripMultiple(this.se, loop)}`] : []),
    ];
  }

  /** How it behaves in its own loop, in those around that, and in those inside. */
  private dispositions(expression: Expression, own: Loop): string {
    const loops: Loop[] = [];
    for (let loop: Loop | undefined = own; loop; loop = loop.parent) loops.push(loop);
    const pending = own.children.toReversed();
    for (let loop = pending.pop(); loop; loop = pending.pop()) {
      loops.push(loop);
      pending.push(...loop.children.toReversed());
    }
    const entries = loops.map((loop) => {
      const varying = expression.anchors.filter((anchor) => !this.se.isInvariant(anchor, loop));
      const behaviour = varying.every((anchor) => anchor.loop === loop) ? 'Computable' : 'Variant';
      return `${this.labels.of(loop.header)}: ${varying.length === 0 ? 'Invariant' : behaviour}`;
    });
    return entries.join(', ');
  }

  private text(expression: Expression): string {
    return textOf(expression, (value) => this.labels.of(value));
  }

  private typed(count: Expression): string {
    return (count.kind === 'constant' ? `i${count.width} ` : '') + this.text(count);
  }

  private withRanges(expression: Expression): string {
    const [unsigned, signed] = (['unsigned', 'signed'] as const).map((sign) =>
      textOfRange(this.se.range(expression, sign)),
    );
    return `${this.text(expression)} U: ${unsigned} S: ${signed}`;
  }
}
