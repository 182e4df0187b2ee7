/** A fault of a real LLVM as an issue for its tracker, in Markdown. */
import { join } from 'shlex';
import { fenced } from '../../core/support/fenced';
import { extensionOf } from '../../core/support/looks-like-mir';
import { encodeLink, type Work } from '../../link/format';
import { sentenceOfFault, type Evidence } from './protocol';

/** GitHub takes no longer issue than this. */
const MAX_LENGTH = 65_536;

/** What the link opens. It names no build, so it opens for anyone. */
function workOf({ input, output, fault, pipeline }: Evidence): Work {
  return fault.kind === 'counterexample'
    ? {
        source: input,
        after: output,
        pipeline: '',
        tab: 'check',
        check: 'module',
        function: fault.name,
      }
    : { source: input, pipeline: pipeline || undefined };
}

/** `site` is the address that the link starts with. */
export function reportOf(evidence: Evidence, site: string): string {
  const { version, tool, words, input, output, fault, lines } = evidence;
  const file = `reduced${extensionOf(input)}`;
  const isWrong = fault.kind === 'counterexample';
  const parts = [
    `## \`${sentenceOfFault(fault).replaceAll('`', "'")}\``,
    `With ${version}, and this as \`${file}\`:`,
    fenced('llvm', input),
    'run:',
    fenced('sh', join([tool, ...words, file])),
    ...(output === undefined ? [] : ['The output is:', fenced('llvm', output)]),
    isWrong ? 'It does not refine the input:' : `What goes wrong:`,
    fenced('text', lines.join('\n')),
  ];
  const report = `${parts.join('\n\n')}\n`;
  const label = isWrong ? 'Check the two sides in irlab' : 'Open the input in irlab';
  const withLink = `${report}\n[${label}](${site}${encodeLink(workOf(evidence))})\n`;
  return withLink.length <= MAX_LENGTH ? withLink : report;
}
