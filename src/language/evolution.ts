/** What scalar evolution can tell about a value in a loop. */
import { LoopForest } from '../core/analysis/loops';
import { ScalarEvolution } from '../core/analysis/scalar-evolution';
import { isAffine } from '../core/analysis/scalar-evolution/expressions';
import { textOf } from '../core/analysis/scalar-evolution/spelling';
import type { LocalValue, Value } from '../core/ir/values';
import { spell } from './names';
import type { FunctionReading } from './read/document';

export interface Evolution {
  /** Comments for the code, since they name the user's values. */
  readonly formulas: string;
  readonly note: string;
}

export function evolutionOf({ scope }: FunctionReading, value: LocalValue): Evolution | undefined {
  if (value.kind !== 'instruction') return undefined;
  const se = new ScalarEvolution(value.fn, new LoopForest(value.fn));
  const expression = se.has(value) ? se.of(value) : undefined;
  if (!expression?.anchors.some(({ loop }) => loop)) return undefined;
  const nameOf = (named: Value): string => {
    const local = scope.locals.find((each) => each.value === named);
    return local ? spell('local', local.key) : spell('global', named.name);
  };
  const lines = [`; is ${textOf(expression, nameOf)}`];
  const { loop } = expression;
  const last = loop && se.seenFrom(expression, loop.parent);
  if (loop && last && se.isInvariant(last, loop))
    lines.push(`; ends as ${textOf(last, nameOf, false)}`);
  const higher =
    loop && !isAffine(expression) ? ' With a third part, the step itself grows by that.' : '';
  return {
    formulas: lines.join('\n'),
    note: `\`{a,+,b}\` starts at a, and gains b in each iteration of its loop.${higher}`,
  };
}
