import { join } from 'shlex';
import { encodeLink } from '../link/format';
import { diagnoseBytes } from '../paste/foreign';
import type { Arguments } from './arguments';
import { readInput } from './input';
import { PIPELINE_FLAGS, pipelineOf } from './opt-options';
import { Status, ToolError, type Tool } from './tool';

/** Where `irlab serve` listens unless told otherwise. */
export const DEFAULT_PORT = 4780;
const DEFAULT_SITE = `http://127.0.0.1:${DEFAULT_PORT}/`;

/** The address that links start with. */
export function siteOf(args: Arguments): string {
  return (args.text('base') ?? DEFAULT_SITE).split('#')[0];
}

export const link: Tool = {
  name: 'link',
  summary: 'Print a link that opens a file in the playground',
  usage: '[-passes=PIPELINE] [-base=URL] [options] [FILE]',
  options: [
    {
      name: 'passes',
      kind: 'text',
      placeholder: 'PIPELINE',
      summary: "The passes to run, in place of the file's RUN line",
    },
    { name: 'base', kind: 'text', placeholder: 'URL', summary: `The site (${DEFAULT_SITE})` },
    ...PIPELINE_FLAGS,
  ],

  async run(args, host) {
    // A mistake in the pipeline is better found now than by whoever opens the link.
    pipelineOf(args);
    const flags = args.given.filter(({ name }) => name !== 'passes' && name !== 'base');
    const source = await readInput(args.inputPath(), host);
    const notText = diagnoseBytes(source);
    if (notText) throw new ToolError(notText);
    const fragment = encodeLink({
      source,
      pipeline: args.text('passes'),
      flags: join(flags.flatMap(({ words }) => words)) || undefined,
    });
    host.stdout(`${siteOf(args)}${fragment}\n`);
    return Status.success;
  },
};
