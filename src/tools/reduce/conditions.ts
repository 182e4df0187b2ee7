/** Turns each kind of condition into a judge. */
import { gistOf } from '../../core/support/words';
import { compileChecks, type CheckOptions } from '../../filecheck/compile';
import { satisfiesChecks } from '../../filecheck/match';
import { reportChecks } from '../../filecheck/report';
import { sentenceOf } from '../../pipeline/remarks';
import { interestingPrefixes, type Condition, type Plan, type Side } from '../../reduce/protocol';
import { Arguments } from '../arguments';
import { checkOptionsOf, FILECHECK_OPTIONS } from '../filecheck-options';
import { quoted } from '../llvm/build';
import { ToolError, Unsupported, type Host } from '../tool';
import { runLineFails } from './run-line';
import type { Judge, StepReport, Trial, Verdict } from './trial';

type Of<Kind> = Extract<Condition, { kind: Kind }>;

/** Throws {@link ToolError} if the condition makes no sense. */
export async function judgeOf(
  condition: Condition,
  plan: Plan,
  host: Pick<Host, 'runProgram'>,
): Promise<Judge<Trial>> {
  if (condition.kind === 'miscompiles') return (await import('./meaning')).miscompiles();
  if (condition.kind === 'stays-defined') return (await import('./meaning')).staysDefined();
  return commonJudgeOf(condition, plan, host);
}

/** For the conditions that do not run the candidate, and so suit Machine IR too. */
export function commonJudgeOf(
  condition: Exclude<Condition, { kind: 'miscompiles' | 'stays-defined' }>,
  plan: Plan,
  host: Pick<Host, 'runProgram'>,
): Judge {
  switch (condition.kind) {
    case 'contains':
      return contains(condition, plan);
    case 'matches':
      return matches(condition);
    case 'changes':
      return someRunOf(condition.pass, 'changes nothing', ({ edited }) => edited.length > 0);
    case 'rewrites':
      return rewrites(condition);
    case 'fails':
      return failsAlike();
    case 'run-line-fails':
      return runLineFails(plan.source);
    case 'program':
      return program(condition, host);
  }
}

function onSide(side: Side, judge: (text: string) => Verdict): Judge {
  return (trial) => (side === 'input' ? judge(trial.candidate.text) : trial.judgeOutput(judge));
}

const nameOf = (side: Side): string => (side === 'input' ? 'the input' : "the pipeline's output");

function contains({ side, text }: Of<'contains'>, { source }: Plan): Judge {
  const objection = (): string => {
    const isLost = side === 'input' && source.includes(text);
    const hint = isLost ? ' once it is printed as opt prints it, without its comments' : '';
    return `${nameOf(side)} does not contain '${text}'${hint}`;
  };
  return onSide(side, (whole) => (whole.includes(text) ? undefined : objection));
}

function matches({ side, checks, flags }: Of<'matches'>): Judge {
  const options: CheckOptions = flags
    ? checkOptionsOf(new Arguments(flags, FILECHECK_OPTIONS))
    : { checkPrefixes: interestingPrefixes(checks) };
  const compiled = compileChecks(checks, options);
  if ('error' in compiled) {
    const { message, diagnostic } = compiled.error;
    throw new ToolError(diagnostic ? `line ${diagnostic.line} of the checks: ${message}` : message);
  }
  return onSide(side, (text) => {
    if (satisfiesChecks(compiled, text)) return undefined;
    return () => {
      const [{ name, pattern, message }] = reportChecks(compiled, text).failures;
      return `${nameOf(side)} fails '${name}: ${pattern}': ${message}`;
    };
  });
}

function someRunOf(pass: string, otherwise: string, wanted: (run: StepReport) => boolean): Judge {
  return (trial) => {
    const runs = trial.stepRuns.filter((run) => run.pass === pass);
    if (runs.some(wanted)) return undefined;
    if (runs.length > 0) return () => `${pass} ${otherwise}`;
    return trial.judgeOutput(
      () => () => `${pass} is not in the pipeline, or has nothing to run on`,
    );
  };
}

function rewrites({ pass, reason }: Of<'rewrites'>): Judge {
  const pieces = reason.split('*');
  const fits = (sentence: string): boolean => {
    let from = 0;
    return pieces.every((piece) => {
      const at = sentence.indexOf(piece, from);
      from = at + piece.length;
      return at >= 0;
    });
  };
  return someRunOf(pass, `makes no rewrite like '${reason}'`, ({ remarks }) => {
    return remarks.some(({ kind, phrases }) => kind === 'rewrite' && fits(sentenceOf(phrases)));
  });
}

function failsAlike(): Judge {
  let original: string | undefined;
  return ({ failedRun }) => {
    if (!failedRun?.failure) return () => 'the pipeline finishes, and its output is valid';
    const { kind, details, message } = failedRun.failure;
    const way = `${failedRun.pass} ${kind} ${kind === 'hang' ? '' : gistOf(details[0])}`;
    original ??= way;
    return way === original ? undefined : () => `it fails in another way: ${message}`;
  };
}

function program({ command, seconds }: Of<'program'>, host: Pick<Host, 'runProgram'>): Judge {
  const { runProgram } = host;
  if (!runProgram) {
    throw new Unsupported(
      `only irlab's command line can run '${command[0]}': use --test=FileCheck or a --keep option`,
    );
  }
  return async ({ candidate }) => {
    const result = await runProgram({ command, input: candidate.text, seconds, takesFile: true });
    const { status } = result;
    if (status === 0) return undefined;
    const ending =
      status === 'timeout'
        ? `did not finish in ${seconds} s`
        : `ended with ${typeof status === 'number' ? `status ${status}` : status}`;
    return () => `${command[0]} ${ending}${quoted(result)}`;
  };
}
