/** Runs a pipeline in a real `opt`, and judges each of its steps as irlab's own are judged. */
import type { Checker } from '../../check/pairs';
import { readModule, testPair, type Examiner } from '../../fuzz/examine';
import { timeoutAfter, type Examination, type Scrutiny, type Symptom } from '../../fuzz/protocol';
import type { Build } from '../llvm/build';
import { courseOf, findingsIn, type Course } from '../llvm/course';
import { OutsideRun, Refused } from '../llvm/pipeline-run';
import { sentenceOfFault, type Fault } from '../llvm/protocol';

export function outsideExaminer(build: Build): Examiner {
  return async ({ text, pipeline }, scrutiny) => {
    if (pipeline.length === 0 || !readModule(text)) return undefined;
    let run: OutsideRun;
    try {
      run = await OutsideRun.of(build.within(scrutiny.seconds), text, pipeline.join());
    } catch (error) {
      if (error instanceof Refused) return undefined;
      throw error;
    }
    if (run.fault) return { isChanged: false, inputs: 0, symptom: symptomOf(run.fault, scrutiny) };
    const course = scrutiny.testing === 'none' ? undefined : await courseOf(run);
    return course ? examineCourse(course, scrutiny) : { isChanged: false, inputs: 0 };
  };
}

function symptomOf(fault: Fault, { seconds }: Scrutiny): Symptom {
  const { kind, cause, details, finding } = fault;
  const message = sentenceOfFault(fault);
  return kind === 'hang'
    ? { ...timeoutAfter(seconds), cause, details: [message] }
    : { kind, cause, message, details, finding };
}

/** Nothing, if irlab cannot read what the program printed. */
async function examineCourse(course: Course, scrutiny: Scrutiny): Promise<Examination | undefined> {
  const check: Checker = async (pair) => testPair(pair, scrutiny);
  let [isChanged, inputs] = [false, 0];
  for (const change of course.changes()) {
    if (change.functions.some((own) => 'problem' in own)) return undefined;
    for await (const finding of findingsIn([change], check)) {
      const { verdict } = finding;
      isChanged = true;
      if (verdict.kind === 'tested') inputs += verdict.inputs;
      if (verdict.kind !== 'counterexample') continue;
      const { fault } = await course.blame(finding, check);
      return { isChanged, inputs, symptom: symptomOf(fault, scrutiny) };
    }
  }
  return { isChanged, inputs };
}
