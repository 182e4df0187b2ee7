/** Repair of text that was pasted or opened, and does not load. */
import { create } from 'zustand';
import type { SourceRepair } from '../workers/engine/protocol';
import { engine, useResults } from './results';
import { chosenOutput } from './view';
import { openSource, restoreWork, reviseWork, useWork, type WorkState } from './work';

interface RepairState {
  /** The last repair. It describes the editor's text only while that is still its `text`. */
  readonly repair?: SourceRepair;
  /** The work with the text as it came in. */
  readonly original?: WorkState;
  /** A text that was left alone, because its repair would change more than was pasted. */
  readonly spared?: string;
}

export const useRepair = create<RepairState>(() => ({}));

/** What stood in front of a paste and behind it. */
type Surroundings = readonly [before: string, after: string];

const currentSource = (): string => useWork.getState().work.source;

/** The text that the diagnostics are about, and the text to repair once they are about that. */
let read: string | undefined;
let waiting: { readonly source: string; readonly kept?: Surroundings } | undefined;

/** Call when text has come in from outside. Typing is never repaired, and nor is `kept`. */
export function repairIfNeeded(kept?: Surroundings): void {
  if (useWork.getState().work.language) return;
  waiting = { source: currentSource(), kept };
  repairOnceRead();
}

const COMMENTED_COMMAND = /^[;#].*\b(opt|llc)\b/m;

function repairOnceRead(): void {
  if (waiting === undefined || waiting.source !== read) return;
  const { source, kept } = waiting;
  waiting = undefined;
  const { diagnostics, runLine } = useResults.getState();
  const mayGiveCommand = !runLine && !kept && COMMENTED_COMMAND.test(source);
  if (diagnostics.length > 0 || mayGiveCommand) {
    void applyRepair(useWork.getState(), undefined, kept);
  }
}

function stillHas(text: string, [before, after]: Surroundings): boolean {
  const opening = before.trim();
  return text.trimStart().startsWith(opening) && text.includes(after.trim(), opening.length);
}

async function applyRepair(
  original: WorkState,
  choice?: number,
  kept?: Surroundings,
): Promise<void> {
  const shown = currentSource();
  const repair = await engine.ask((remote) => remote.repair(original.work.source, choice));
  if (!repair || currentSource() !== shown) return;
  if (kept && repair.repairs.length === 0) return;
  if (kept && !stillHas(repair.text, kept)) return useRepair.setState({ spared: shown });
  const { pipeline, flags } = repair.command ?? useWork.getState().work;
  const ignoredFlags = repair.command?.ignored ?? original.work.ignoredFlags;
  reviseWork({ source: repair.text, pipeline, flags, ignoredFlags });
  useRepair.setState({ repair, original, spared: undefined });
}

export function repairWholeText(): void {
  void applyRepair(useWork.getState());
}

/** Takes another of the pieces of IR that the pasted text had. */
export function chooseBlock(choice: number): void {
  const { original } = useRepair.getState();
  if (original) void applyRepair(original, choice);
}

export function dismissRepair(): void {
  useRepair.setState({ repair: undefined, original: undefined, spared: undefined });
}

export function undoRepair(): void {
  const { original } = useRepair.getState();
  if (original) restoreWork(original);
  dismissRepair();
}

/** Makes the IR after the chosen step of a log the input, so that passes can run on it. */
export async function openLogStep(): Promise<void> {
  const text = await chosenOutput();
  if (text === undefined) return;
  openSource(text, 'Took this IR out of the log.');
  repairIfNeeded();
}

useResults.subscribe(({ diagnostics }, previous) => {
  if (diagnostics === previous.diagnostics) return;
  read = currentSource();
  repairOnceRead();
});
