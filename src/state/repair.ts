/** Repair of text that was pasted or opened, and does not load. */
import { create } from 'zustand';
import type { SourceRepair } from '../workers/engine/protocol';
import { engine, useResults } from './results';
import { chosenOutput } from './view';
import { openSource, replaceWork, useWork, type WorkState } from './work';

interface RepairState {
  /** The last repair. It describes the editor's text only while that is still its `text`. */
  readonly repair?: SourceRepair;
  /** The work with the text as it came in. */
  readonly original?: WorkState;
}

export const useRepair = create<RepairState>(() => ({}));

const currentSource = (): string => useWork.getState().work.source;

/** The text that the diagnostics are about, and the text to repair once they are about that. */
let read: string | undefined;
let waiting: string | undefined;

/** Call when text has come in from outside. Typing is never repaired. */
export function repairIfNeeded(): void {
  waiting = currentSource();
  repairOnceRead();
}

function repairOnceRead(): void {
  if (waiting === undefined || waiting !== read) return;
  waiting = undefined;
  if (useResults.getState().diagnostics.length > 0) void applyRepair(useWork.getState());
}

async function applyRepair(original: WorkState, choice?: number): Promise<void> {
  const shown = currentSource();
  const repair = await engine.ask((remote) => remote.repair(original.work.source, choice));
  if (!repair || currentSource() !== shown) return;
  const { pipeline, flags } = repair.command ?? useWork.getState().work;
  const work = { ...original.work, source: repair.text, pipeline, flags };
  replaceWork(work, undefined, original.followsRunLine);
  useRepair.setState({ repair, original });
}

/** Takes another of the pieces of IR that the pasted text had. */
export function chooseBlock(choice: number): void {
  const { original } = useRepair.getState();
  if (original) void applyRepair(original, choice);
}

export function dismissRepair(): void {
  useRepair.setState({ repair: undefined, original: undefined });
}

export function undoRepair(): void {
  const { original } = useRepair.getState();
  if (original) replaceWork(original.work, undefined, original.followsRunLine);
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
