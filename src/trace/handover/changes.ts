/**
 * The changes of a recording one by one, as text for another worker. That worker keeps one module
 * up to date, so most changes cost only the functions that they edit.
 */
import { copyAround, copyWithCallers } from '../../core/analysis/call-graph/reach';
import { eraseBody, eraseGlobal } from '../../core/ir/edit';
import type { IRFunction } from '../../core/ir/function';
import type { Module } from '../../core/ir/module';
import { countLeading } from '../../core/support/bisect';
import { SourceText } from '../../core/support/diagnostic';
import { present } from '../../core/support/invariant';
import { parseModule } from '../../core/syntax/parse-module';
import type { Slots } from '../../core/syntax/print/numbering';
import type { Rereader } from '../../core/syntax/rereader';
import { ModuleLister, textOfSection } from '../../diff/module-listing';
import type { GlobalSnapshot, ModuleSnapshot } from '../../diff/snapshot';
import type { Edit, Recording, Run } from '../recording';
import { addsDeclaration } from '../turns/turn';

/** Functions are named by their symbols. */
interface Patch {
  /** The declarations, attribute groups and metadata that are new. */
  readonly additions: string;
  readonly definitions: readonly { readonly symbol: string; readonly text: string }[];
  readonly erased: readonly string[];
}

export interface ChangeText {
  readonly step: number;
  readonly invocation: number;
  readonly pass: string;
  /** How much of the recording has been sent with it, from 0 to 1. */
  readonly share: number;
  readonly rewritesBefore: number;
  readonly rewriteCount: number;
  /** The label that each edited function has before and after. */
  readonly functions: readonly (readonly [string, string])[];
  /** The whole module before it, if the receiver does not have that. */
  readonly before?: string;
  readonly after: string | Patch;
}

export class ChangeSender {
  /** The invocation of the last change that was sent, and the numbers that the receiver knows. */
  private sent: { readonly invocation: number; readonly slots: Slots } | undefined;

  /** A `blockaddress` ties a function's body to text elsewhere. */
  private readonly namesBlocks: boolean;

  constructor(readonly recording: Recording<ModuleSnapshot>) {
    const input = [...recording.stateAt(0).values()];
    this.namesBlocks = input.some(
      (part) => part.kind !== 'frame' && part.mentions('blockaddress('),
    );
  }

  /** The first change after this invocation. */
  after(invocation: number): ChangeText | undefined {
    const { recording } = this;
    const { runs } = recording;
    let index = countLeading(runs, (run) => run.invocation <= invocation);
    while (runs.at(index)?.edits.length === 0) index++;
    const run = runs.at(index);
    if (!run) return undefined;

    const old = new ModuleLister(() => recording.stateBefore(run.invocation).values());
    const known = this.sent?.invocation === invocation ? this.sent.slots : undefined;
    const before = known ? undefined : old.text();
    const state = (): Iterable<ModuleSnapshot> => recording.stateAt(run.invocation).values();
    const isPatch = run.names !== undefined && !this.namesBlocks && run.edits.every(isPatchable);
    const slots = isPatch ? (known ?? old.slots()) : undefined;
    const now = new ModuleLister(state, slots && (() => slots));
    const after = slots ? patchOf(run.edits, now) : now.text();
    this.sent = { invocation: run.invocation, slots: now.slots() };
    const rewrites = run.entries.flatMap(({ view }) => view.rewrite ?? []);
    return {
      step: run.step,
      invocation: run.invocation,
      pass: run.pass,
      share: (index + 1) / runs.length,
      rewritesBefore: (rewrites.at(0) ?? 1) - 1,
      rewriteCount: rewrites.length,
      functions: bodiesIn(run).map((pair) => [old.labelOf(pair[0]), now.labelOf(pair[1])]),
      before,
      after,
    };
  }
}

function isBody(part: ModuleSnapshot | undefined): part is GlobalSnapshot {
  return part?.isDefinition === true;
}

function bodiesIn({ edits }: Run<ModuleSnapshot>): [GlobalSnapshot, GlobalSnapshot][] {
  return edits.flatMap(({ before, after }) =>
    isBody(before) && isBody(after) ? [[before, after]] : [],
  );
}

function isPatchable(edit: Edit<ModuleSnapshot>): boolean {
  const { before, after } = edit;
  if (addsDeclaration(edit)) return after?.kind === 'function' && after.symbol !== '';
  if (!isBody(before) || before.symbol === '') return false;
  return !after || (isBody(after) && after.symbol === before.symbol);
}

/** It extends the lister's numbers by what is new. */
function patchOf(edits: readonly Edit<ModuleSnapshot>[], lister: ModuleLister): Patch {
  const slots = lister.slots();
  const [nodeCount, groupCount] = [slots.nodes.length, slots.groups.length];
  const parts = edits.flatMap(({ after }) => (after?.kind === 'function' ? after : []));
  for (const part of parts) part.addSlotsTo(slots);
  const textOf = (part: GlobalSnapshot): string => textOfSection(lister.sectionOf(part));
  const lines = parts.filter(({ isDefinition }) => !isDefinition).map(textOf);
  for (let number = groupCount; number < slots.groups.length; number++) {
    lines.push(`attributes #${number} = ${lister.definitionOf(`#${number}`)}`);
  }
  for (let number = nodeCount; number < slots.nodes.length; number++) {
    lines.push(`!${number} = ${lister.definitionOf(`!${number}`)}`);
  }
  return {
    additions: lines.join('\n'),
    definitions: parts.filter(isBody).map((part) => ({ symbol: part.symbol, text: textOf(part) })),
    erased: edits.flatMap(({ before, after }) => (!after && isBody(before) ? before.symbol : [])),
  };
}

export class ChangeReceiver {
  private current: { readonly module: Module; readonly rereader: Rereader } | undefined;

  /**
   * Gives the modules before and after. The second holds until the next change. Of the first, only
   * the bodies that bear on the edited functions are sure to be there, and with `withCallers` those
   * of their callers.
   */
  apply({ before, after }: ChangeText, withCallers: boolean): [Module, Module] {
    if (before !== undefined) this.read(before);
    const { module, rereader } = present(this.current, 'the module before a change');
    if (typeof after === 'string') return [module, this.read(after)];

    const named = (symbol: string): IRFunction => {
      const fn = module.symbols.get(symbol);
      return present(fn?.kind === 'function' ? fn : undefined, 'a function that was sent');
    };
    const edited = after.definitions.map(({ symbol }) => named(symbol));
    const old = withCallers ? copyWithCallers(module, edited) : copyAround(module, edited);
    rereader.add(after.additions);
    for (const { symbol, text } of after.definitions) rereader.redefine(named(symbol), text, 0);
    const erased = after.erased.map(named);
    erased.forEach(eraseBody);
    erased.forEach(eraseGlobal);
    return [old, module];
  }

  private read(text: string): Module {
    const { module, reopen } = parseModule(new SourceText(text), '');
    const rereader = present(reopen, 'a module that irlab has printed')();
    this.current = { module: present(module, 'a module'), rereader };
    return this.current.module;
  }
}
