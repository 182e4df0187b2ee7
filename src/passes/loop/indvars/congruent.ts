/** Two phis of a header with the same recurrence are one counter. */
import { isRecurrence, type Expression } from '../../../core/analysis/scalar-evolution/expressions';
import { simplifyInstruction } from '../../../core/analysis/simplify';
import { castCost } from '../../../core/facts/target/costs';
import { Builder } from '../../../core/ir/builder';
import { integerOfType } from '../../../core/ir/constants';
import { setFlags } from '../../../core/ir/edit';
import { NO_WRAP } from '../../../core/ir/flags';
import { is, type Instruction, type Phi } from '../../../core/ir/instruction';
import { isInstruction, type Value } from '../../../core/ir/values';
import { keepsLoopsClosed } from '../shared/body';
import { why } from '../../reason';
import { formula } from '../../shared/evolution-reasons';
import { incrementChain, raiseIncrement } from './increments';
import { supersede, type Site } from './site';

const widthOf = ({ type }: Value): number => (type.kind === 'integer' ? type.width : 0);

export function mergeCongruentCounters(site: Site): void {
  const { se, cx } = site;
  const phis = site.loop.header.phis.sort((a, b) => widthOf(b) - widthOf(a));
  const narrowest = phis.at(-1)?.type;
  const kept = new Map<Expression, Phi>();
  for (const phi of phis) {
    const constant = se.has(phi) ? se.of(phi).constant : undefined;
    const fixed =
      simplifyInstruction(phi) ??
      (constant === undefined ? undefined : integerOfType(phi.type, constant));
    if (fixed) {
      if (phi.hasUses)
        cx.rewrite(why`${phi} is ${fixed} in every iteration`, () => supersede(site, phi, fixed));
      continue;
    }
    if (!se.has(phi)) continue;
    const expression = se.of(phi);
    const twin = kept.get(expression);
    if (twin) {
      const prefersNew =
        twin.type === phi.type &&
        !isSimplyIncremented(site, twin) &&
        isSimplyIncremented(site, phi);
      if (prefersNew) kept.set(expression, phi);
      merge(site, ...(prefersNew ? ([twin, phi] as const) : ([phi, twin] as const)));
      continue;
    }
    kept.set(expression, phi);
    const narrows =
      narrowest?.kind === 'integer' && narrowest.width < widthOf(phi) && isRecurrence(expression);
    if (
      narrows &&
      phi.fn.module.triple !== '' &&
      castCost(phi.fn, 'trunc', phi.type, narrowest, 'throughput') === 0
    ) {
      kept.set(se.resize('unsigned', expression, narrowest.width), phi);
    }
  }
}

function isSimplyIncremented({ se, latch, preheader }: Site, phi: Phi): boolean {
  return (
    incrementChain(se, phi.valueFrom(latch), preheader.terminator, (value) => value === phi) !==
    undefined
  );
}

function merge(site: Site, phi: Phi, twin: Phi): void {
  const { se, latch } = site;
  const [next, twinNext] = [phi.valueFrom(latch), twin.valueFrom(latch)];
  site.cx.rewrite(why`${phi} and ${twin} are one counter, ${formula(se.of(phi))}`, () => {
    if (isInstruction(next) && isInstruction(twinNext) && next !== twinNext)
      mergeIncrements(site, next, twinNext);
    const builder = new Builder(phi.block.firstInsertionPoint ?? phi.block.terminator);
    builder.debugLocation = phi.debugLocation;
    supersede(site, phi, builder.cast('trunc', twin, phi.type, 'indvars'));
  });
}

/** The increment that stays may promise only what both did, or what can be proved. */
function mergeIncrements(site: Site, next: Instruction, kept: Instruction): void {
  const { se } = site;
  if (
    se.resize('unsigned', se.of(kept), se.widthOf(next)) !== se.of(next) ||
    !keepsLoopsClosed(next, kept, se.forest)
  )
    return;
  const shared = kept.flags & next.flags & (is(kept, 'getelementptr') ? 0 : NO_WRAP);
  if (!raiseIncrement(se, kept, next, true)) return;
  if (shared !== 0) setFlags(kept, kept.flags | shared);
  const builder = new Builder(
    (is(kept, 'phi') ? kept.block.firstInsertionPoint : kept.next) ?? next,
  );
  builder.debugLocation = next.debugLocation;
  supersede(site, next, builder.cast('trunc', kept, next.type, 'indvars'));
}
