/** The user's own pass: its text is in the work, and it runs only with their consent. */
import { create } from 'zustand';
import { allowPass } from '../../workers/client/pipeline-worker';
import { useCursor } from '../cursor';
import { giveConsent, hasConsent, useConsent } from './consent';
import type { SamplePass } from '../sample-passes';
import { lessonPlaceOf, replaceWork, reviseWork, updateWork, useWork } from '../work';

interface UserPassState {
  /** The work's pass, if it may run. What depends on the pass's results should watch this. */
  readonly allowed?: string;
  /** Whether the work has a pass that the user has not agreed to run. */
  readonly isWaiting: boolean;
  /** Whether the input pane shows the pass, in place of the IR. */
  readonly isShown: boolean;
  /** A line of the pass that the editor should go to. */
  readonly wanted?: { readonly line: number };
}

export const useUserPass = create<UserPassState>(() => ({ isWaiting: false, isShown: false }));

function review(): void {
  const { pass } = useWork.getState().work;
  const isWaiting = pass !== undefined && !hasConsent(pass);
  const allowed = isWaiting || !pass?.trim() ? undefined : pass;
  allowPass(allowed);
  useUserPass.setState({ allowed, isWaiting, wanted: undefined });
  if (isWaiting) showPass();
}

/** The last text that typing allowed. Other work may share a pass, but not one that is this new. */
let draft: string | undefined;

useWork.subscribe(({ work, edition }, previous) => {
  if (edition !== previous.edition) {
    draft = undefined;
    if (work.pass === undefined) showPass(false);
  }
  if (work.pass !== previous.work.pass) review();
});
useCursor.subscribe(() => showPass(false));
useConsent.subscribe(review);
review();

export function showPass(isShown = true): void {
  useUserPass.setState({ isShown });
}

export function goToPassLine(line: number): void {
  useUserPass.setState({ isShown: true, wanted: { line } });
}

/** For the user's own typing. What they make of an allowed pass is allowed, and of no other. */
export function editPass(pass: string): void {
  if (!useUserPass.getState().isWaiting && !hasConsent(pass)) {
    // Until the work has the new text, the old one must stay allowed.
    const outdated = draft;
    giveConsent(pass);
    updateWork({ pass });
    giveConsent((draft = pass), outdated);
  } else updateWork({ pass });
}

/** The user has been shown `text`, and has said that it may run. */
export function agreeToRun(text: string): void {
  giveConsent(text);
}

/** Puts another pass in the work, or none. Unless it is known, the user will be asked about it. */
export function replacePass(pass: string | undefined, announcement: string): void {
  reviseWork({ pass }, announcement);
  showPass();
}

export function removePass(): void {
  replacePass(undefined, 'Removed the pass.');
}

export function openSamplePass({ title, pass, source, pipeline }: SamplePass): void {
  const { work } = useWork.getState();
  const sample = { source, pipeline, pass, tab: work.tab, ...lessonPlaceOf(work) };
  replaceWork(sample, `Opened “${title}”, with an input for it.`, {
    origin: { kind: 'sample', title },
  });
  showPass();
}
