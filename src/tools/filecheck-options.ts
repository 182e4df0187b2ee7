/** The options of FileCheck, for whatever takes them on a command line. */
import type { CheckOptions } from '../filecheck/compile';
import type { Arguments, OptionSpec } from './arguments';

const text = (name: string, placeholder: string, summary: string): OptionSpec => {
  return { name, kind: 'text', placeholder, summary };
};
const toggle = (name: string, summary: string): OptionSpec => ({ name, kind: 'switch', summary });

export const FILECHECK_OPTIONS: readonly OptionSpec[] = [
  text('input-file', 'FILE', 'The text to check, in place of standard input'),
  text('check-prefix', 'PREFIX', 'Read lines with this prefix, in place of CHECK'),
  text('check-prefixes', 'A,B', 'The same, for several prefixes'),
  text('comment-prefixes', 'A,B', 'Ignore lines with these prefixes, in place of COM and RUN'),
  text('implicit-check-not', 'PATTERN', 'Forbid this pattern between all matches'),
  { ...text('D', 'NAME=VALUE', 'Set a variable; #NAME sets a numeric one'), isJoined: true },
  toggle('match-full-lines', 'Make every positive match cover a whole line'),
  toggle('strict-whitespace', 'Do not treat a run of spaces and tabs as one space'),
  toggle('ignore-case', 'Match letters of either case'),
  toggle('enable-var-scope', 'Forget variables at each label, unless their name begins with $'),
  toggle('allow-empty', 'Accept an empty input'),
  toggle('allow-unused-prefixes', 'Accept a prefix that no line has'),
  toggle('allow-deprecated-dag-overlap', 'Let the matches of a DAG group overlap'),
  text('dump-input', 'WHEN', 'Print the input: on fail (the default), always or never'),
  { name: 'dump-input-context', kind: 'number', summary: 'The lines to print around a failure' },
  text('dump-input-filter', 'KIND', 'Print all lines, or those around a failure: all or error'),
  { ...toggle('color', 'Has no effect'), isUnlisted: true },
  toggle('v', 'Also report the checks that pass'),
  toggle('vv', 'The same as -v'),
];

export function checkOptionsOf(args: Arguments): CheckOptions {
  const listed = (...names: string[]): string[] => {
    return names.flatMap((name) => args.texts(name)).flatMap((list) => list.split(','));
  };
  return {
    checkPrefixes: listed('check-prefix', 'check-prefixes'),
    commentPrefixes: listed('comment-prefixes'),
    implicitCheckNot: args.texts('implicit-check-not'),
    defines: args.texts('D'),
    allowUnusedPrefixes: args.isOn('allow-unused-prefixes'),
    allowDagOverlap: args.isOn('allow-deprecated-dag-overlap'),
    enableVarScope: args.isOn('enable-var-scope'),
    ignoreCase: args.isOn('ignore-case'),
    matchFullLines: args.isOn('match-full-lines'),
    strictWhitespace: args.isOn('strict-whitespace'),
  };
}
