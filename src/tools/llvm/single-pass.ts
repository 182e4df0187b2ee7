/** Pipelines of a real `opt`: a preset as the passes that it stands for, and one pass cut out of them. */
import {
  keepPasses,
  MalformedPipeline,
  nameIn,
  parseElements,
  passesIn,
  textOfElements,
  type Element,
} from '../../pipeline/syntax';
import { PASS_OF_CLASS } from '../../trace/log/llvm-classes.generated';
import { ToolError } from '../tool';
import type { Build } from './build';

function elementsOf(pipeline: string): Element[] {
  try {
    return parseElements(pipeline);
  } catch (error) {
    if (error instanceof MalformedPipeline) throw new ToolError(`in -passes, ${error.message}`);
    throw error;
  }
}

/** The parts between its outermost commas, as a reduction holds them. */
export function partsOfPipeline(pipeline: string): string[] {
  return elementsOf(pipeline).map((element) => textOfElements([element]));
}

/**
 * With its presets, adaptors and parameters written out. It stays as it is if `opt` cannot read
 * that form back, as happens with a plugin that has not told it the names of its passes.
 */
export async function expandPipeline(build: Build, pipeline: string): Promise<string> {
  const words = ['-disable-output', '-disable-verify', '-print-pipeline-passes'];
  const { status, stdout } = await build.run([...words, `-passes=${pipeline}`], '');
  return (status === 0 && stdout.trim()) || pipeline;
}

/**
 * The ways to run one pass of a pipeline alone, the plainest first: by its name, with each set of
 * parameters that it has there, and in each of its adaptors. A pass that is known only by its class
 * may be any whose name is not one of LLVM 22's.
 */
export function singlePassForms(pipeline: string, pass: string): string[] {
  const elements = elementsOf(pipeline);
  const all = passesIn(elements);
  const known = new Set(PASS_OF_CLASS.values());
  const namesakes = all.filter(({ head }) => nameIn(head) === pass);
  const isKnown = namesakes.length > 0 || known.has(pass);
  const candidates = isKnown ? namesakes : all.filter(({ head }) => !known.has(nameIn(head)));
  const forms = [
    ...(isKnown ? [pass] : []),
    ...candidates.map(({ head }) => head),
    ...candidates.map((one) => textOfElements(keepPasses(elements, (other) => other === one))),
  ];
  return [...new Set(forms)];
}
