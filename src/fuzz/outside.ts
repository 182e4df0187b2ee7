/** Runs a pipeline in an outside `opt`, and judges what comes back as irlab's own is judged. */
import { definitionsByName } from '../check/pairs';
import type { Module } from '../core/ir/module';
import { gistOf } from '../core/support/words';
import { printModule } from '../core/syntax/print-module';
import { miscompilation, readModule, testPair, type Examiner } from './examine';
import { timeoutAfter, type Examination, type Scrutiny, type Symptom } from './protocol';

interface OptRun {
  /** The exit status, the name of a signal, or `timeout`. */
  readonly status: number | string;
  readonly stdout: string;
  /** The end of all that it printed. */
  readonly output: string;
}

export type OutsideOpt = (text: string, pipeline: string, seconds: number) => Promise<OptRun>;

interface NewerSyntax {
  /** Instructions that use it, in a function of `i8 %a` and `ptr %p`. */
  readonly probe: string;
  readonly declarations?: string;
  readonly pattern: RegExp;
  readonly older: string;
}

const NEWER_SYNTAX: readonly NewerSyntax[] = [
  { probe: 'icmp samesign ult i8 %a, 1', pattern: /\bicmp samesign /g, older: 'icmp ' },
  { probe: 'or disjoint i8 %a, 1', pattern: /\bor disjoint /g, older: 'or ' },
  { probe: 'zext nneg i8 %a to i16', pattern: /\bzext nneg /g, older: 'zext ' },
  { probe: 'trunc nuw i8 %a to i1', pattern: /\btrunc (nuw |nsw )+/g, older: 'trunc ' },
  {
    probe: 'getelementptr nuw i8, ptr %p, i64 1',
    pattern: /\b(getelementptr (inbounds )?)(nusw |nuw )+/g,
    older: '$1',
  },
  {
    probe: '%s = alloca i8\ncall void @llvm.lifetime.start.p0(ptr %s)',
    declarations: 'declare void @llvm.lifetime.start.p0(ptr)',
    pattern: /^.*@llvm\.lifetime\..*\n/gm,
    older: '',
  },
];

/** Asks the program what it can read, and gives a function that leaves the rest out of a text. */
export async function dialectOf(
  opt: OutsideOpt,
  seconds: number,
): Promise<(text: string) => string> {
  const lacking: NewerSyntax[] = [];
  for (const syntax of NEWER_SYNTAX) {
    const { probe, declarations = '' } = syntax;
    const text = `${declarations}\ndefine void @f(i8 %a, ptr %p) {\n${probe}\nret void\n}\n`;
    if ((await opt(text, 'verify', seconds)).status !== 0) lacking.push(syntax);
  }
  return (text) =>
    lacking.reduce((sofar, { pattern, older }) => sofar.replace(pattern, older), text);
}

/** `opt: FILE:3:7: error: ...` is how it says that it cannot read its input. */
const REFUSAL = /:\d+:\d+: error: |input module is broken/;

export function outsideExaminer(name: string, opt: OutsideOpt): Examiner {
  return async ({ text, pipeline }, scrutiny) => {
    const before = readModule(text);
    if (!before || pipeline.length === 0) return undefined;
    const run = await opt(text, pipeline.join(), scrutiny.seconds);
    if (run.status === 1 && REFUSAL.test(run.output)) return undefined;
    if (run.status !== 0) {
      const symptom =
        run.status === 'timeout' ? timeoutAfter(scrutiny.seconds) : crashOf(name, run);
      return { isChanged: false, inputs: 0, symptom };
    }
    const after = readModule(run.stdout);
    return after && compareModules(name, before, after, scrutiny);
  };
}

function crashOf(name: string, { status, output }: OptRun): Symptom {
  // What follows these words names the temporary file and addresses, which differ in every run.
  const said = output
    .split(/PLEASE submit|Stack dump/)[0]
    .trim()
    .split('\n')
    .filter(Boolean);
  const kind = /Broken (module|function)/.test(output) ? 'invalid' : 'crash';
  const ending = `ended with ${typeof status === 'number' ? `status ${status}` : status}`;
  return {
    kind,
    cause: `${status} ${gistOf(said.at(0) ?? '')}`,
    message: `${name} ${kind === 'invalid' ? 'made invalid IR' : ending}`,
    details: said,
  };
}

/** The text of each function's instructions, by its name. */
function bodiesOf(module: Module): Map<string, string> {
  const functions = printModule(module).matchAll(/^define [^@]*(@[^(]*).*\n([^]*?)^\}/gm);
  // Comments and the numbers of attribute groups change when nothing else does.
  return new Map(
    Array.from(functions, ([, name, body]) => [name, body.replace(/ *;.*| #\d+/g, '')]),
  );
}

function compareModules(
  culprit: string,
  before: Module,
  after: Module,
  scrutiny: Scrutiny,
): Examination {
  const [oldBodies, newBodies] = [bodiesOf(before), bodiesOf(after)];
  const [sources, targets] = [definitionsByName(before), definitionsByName(after)];
  const changed = [...sources].filter(([name]) => oldBodies.get(name) !== newBodies.get(name));
  let inputs = 0;
  for (const [name, source] of changed) {
    const target = targets.get(name);
    // A function that only its module can call may have been fitted to those calls.
    if (!target || source.hasLocalLinkage) continue;
    const verdict = testPair({ source, target }, scrutiny);
    if (verdict.kind === 'tested') inputs += verdict.inputs;
    if (verdict.kind === 'counterexample') {
      return { isChanged: true, inputs, symptom: miscompilation(culprit, { name, verdict }) };
    }
  }
  return { isChanged: changed.length > 0, inputs };
}
