/** Verdicts: quick ones on each step for the badges, and thorough ones for the Check tab. */
import { create } from 'zustand';
import type { Work } from '../link/format';
import {
  HIGHEST_LIMITS,
  USUAL_LIMITS,
  type CheckEvent,
  type CheckRequest,
  type CheckSubject,
  type Finding,
  type ProofLimits,
} from '../workers/check/protocol';
import { CheckClient } from '../workers/client/check-client';
import { useUserPass } from './my-pass/user-pass';
import type { NextChange } from '../workers/engine/protocol';
import { engine, hasRun } from './results';

export interface Report {
  /** What it is about. */
  readonly request?: CheckRequest;
  readonly userPass?: string;
  readonly findings: readonly Finding[];
  /** How much has been checked, from 0 to 1. */
  readonly share: number;
  /** The function that is being checked. */
  readonly current?: string;
  readonly isRunning: boolean;
  readonly error?: string;
}

const NOTHING: Report = { findings: [], share: 0, isRunning: false };

export const useChecks = create<Record<Depth, Report>>(() => ({
  quick: NOTHING,
  thorough: NOTHING,
}));

type Depth = 'quick' | 'thorough';

const clients = { quick: new CheckClient(), thorough: new CheckClient() };

/** Unless the user has chosen, a text with `@src` and `@tgt` is taken for a pair. */
export function subjectKindOf({ check, after, source }: Work): CheckSubject['kind'] {
  if (check) return check;
  if (after) return 'module';
  return /^\s*define .*@src/m.test(source) && /^\s*define .*@tgt/m.test(source) ? 'pairs' : 'steps';
}

/** Whatever a link asks for, they are limits that a proof can take. */
export function limitsOf(work: Work): ProofLimits {
  const limit = (name: keyof ProofLimits): number =>
    Math.min(work[name] || USUAL_LIMITS[name], HIGHEST_LIMITS[name]);
  return { unroll: limit('unroll'), budget: limit('budget') };
}

export function requestFor(work: Work, kind: CheckSubject['kind']): CheckRequest {
  const { source, pipeline = '', flags = '', after = '' } = work;
  if (kind === 'steps') return { source, subject: { kind, pipeline, flags } };
  return { source, subject: kind === 'pairs' ? { kind } : { kind, after } };
}

export function isAbout({ request, userPass }: Report, wanted: CheckRequest): boolean {
  const isSameSubject = JSON.stringify(request?.subject) === JSON.stringify(wanted.subject);
  const isSamePass = wanted.subject.kind !== 'steps' || userPass === useUserPass.getState().allowed;
  return request?.source === wanted.source && isSameSubject && isSamePass;
}

/** The same, and under the same limits. */
export function answers(report: Report, wanted: CheckRequest): boolean {
  const [had, has] = [report.request?.limits, wanted.limits];
  return isAbout(report, wanted) && had?.unroll === has?.unroll && had?.budget === has?.budget;
}

/**
 * Proofs of a long pipeline take minutes. Until they come to a change, the quick test of it stands in,
 * so a wrong step near the end is seen at once.
 */
export function withQuickFindings(report: Report, quick: Report, wanted: CheckRequest): Report {
  const isComplete = !report.isRunning && report.error === undefined;
  if (isComplete || !isAbout(quick, wanted)) return report;
  const done = new Set(report.findings.map(keyOf));
  const ahead = quick.findings.filter(
    (finding) => finding.verdict.kind !== 'unknown' && !done.has(keyOf(finding)),
  );
  return { ...report, findings: [...report.findings, ...ahead] };
}

/** Tells the findings of one report apart. */
export function keyOf({ step, name }: Finding): string {
  return `${step?.invocation} ${name}`;
}

function after(event: CheckEvent, report: Report): Report {
  if (event.kind === 'finding') return { ...report, findings: [...report.findings, event.finding] };
  if (event.kind === 'checking') return { ...report, current: event.name };
  if (event.kind === 'progress') return { ...report, share: event.share };
  return { ...report, isRunning: false, error: event.error };
}

export function startCheck(depth: Depth, request: CheckRequest): void {
  const userPass = useUserPass.getState().allowed;
  const isRetry = isAbout(useChecks.getState()[depth], request);
  useChecks.setState({ [depth]: { ...NOTHING, request, userPass, isRunning: true } });
  const changeAfter = async (invocation: number): Promise<NextChange> => {
    const { source, subject } = request;
    const isThere = subject.kind === 'steps' && (await hasRun({ source, ...subject }));
    if (useChecks.getState()[depth].request !== request) return {};
    const next = isThere && (await engine.ask((remote) => remote.changeAfter(depth, invocation)));
    if (next) return next;
    // The engine has gone on to other work. Should this work come back, it is checked anew.
    if (!isThere)
      useChecks.setState((reports) => ({ [depth]: { ...reports[depth], request: undefined } }));
    return { error: 'The passes did not come to their end.' };
  };
  clients[depth].run({ ...request, isRetry }, depth === 'thorough', changeAfter, (event) => {
    useChecks.setState((reports) => ({ [depth]: after(event, reports[depth]) }));
  });
}

export function stopCheck(): void {
  clients.thorough.stop('Stopped. The verdicts so far are kept.');
}

const TYPING_PAUSE_MS = 400;

/** Checks after a pause, unless that is done or under way. Gives the means to call it off. */
export function scheduleCheck(depth: Depth, request: CheckRequest): () => void {
  const timer = setTimeout(() => {
    if (!answers(useChecks.getState()[depth], request)) startCheck(depth, request);
  }, TYPING_PAUSE_MS);
  return () => clearTimeout(timer);
}
