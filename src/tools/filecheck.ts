import { textOfBytes } from '../core/support/bytes';
import { formatDiagnostic, SourceText } from '../core/support/diagnostic';
import { compileChecks } from '../filecheck/compile';
import { normalize } from '../filecheck/normalize';
import { reportChecks, type CheckResult, type Position } from '../filecheck/report';
import { diagnoseEncoding } from '../paste/foreign';
import type { Arguments } from './arguments';
import { checkOptionsOf, FILECHECK_OPTIONS } from './filecheck-options';
import { nameOfInput, readInput } from './input';
import { Status, ToolError, type Host, type Tool } from './tool';

/** FileCheck's status when it could not check at all, as opposed to a check that failed. */
const CANNOT_CHECK = 2;

const DUMP_CHOICES = ['always', 'fail', 'never'];
const DUMP_FILTERS = ['all', 'annotation-full', 'annotation', 'error'];
const LINES_AROUND = 5;
const MAX_DUMPED_LINE_LENGTH = 200;

export const fileCheck: Tool = {
  name: 'FileCheck',
  summary: 'Match a text against the CHECK lines of a file',
  usage: 'CHECK-FILE [options] < INPUT',
  options: FILECHECK_OPTIONS,

  async run(args, host) {
    const dump = strongestChoice(args, 'dump-input', DUMP_CHOICES) ?? 'fail';
    const filter = strongestChoice(args, 'dump-input-filter', DUMP_FILTERS);
    const dumpsAll = filter === 'all' || (filter === undefined && dump === 'always');
    const context = args.atLeast('dump-input-context', 0);
    if (args.positionals.length === 0) throw new ToolError('name the check file', CANNOT_CHECK);
    const options = checkOptionsOf(args);
    const [checkPath, inputPath] = [args.inputPath(), args.text('input-file') ?? '-'];
    const quoter = (path: string, text: string): Quoter => {
      return new Quoter(path, new SourceText(normalize(text, options.strictWhitespace)));
    };

    const checkText = await read(checkPath, host);
    const compiled = compileChecks(checkText, options);
    if ('error' in compiled) {
      const { message, diagnostic } = compiled.error;
      if (!diagnostic) throw new ToolError(diagnoseEncoding(checkText) ?? message, CANNOT_CHECK);
      host.stderr(quoter(checkPath, checkText).at(diagnostic, 'error', message));
      return CANNOT_CHECK;
    }
    const inputText = await read(inputPath, host);
    if (inputText === '' && !args.isOn('allow-empty')) {
      throw new ToolError('the input is empty; add --allow-empty if that is right', CANNOT_CHECK);
    }

    const report = reportChecks(compiled, inputText);
    host.checked?.({ checkPath, input: inputText, report });
    const { results, failures } = report;
    const [checks, input] = [new Quoter(checkPath, compiled.source), quoter(inputPath, inputText)];
    const isVerbose = args.isOn('v') || args.isOn('vv');
    const passes = isVerbose ? results.filter(({ verdict }) => verdict === 'passed') : [];
    for (const result of [...passes, ...failures]) host.stderr(explain(result, checks, input));
    const isDumped = dump === 'always' || (dump === 'fail' && failures.length > 0);
    if (isDumped && dumpsAll) host.stderr(input.excerpt(1, Infinity));
    else if (isDumped && failures.length > 0) {
      const { line = 1 } = failures[0].matched ?? failures[0].searched ?? {};
      host.stderr(
        input.excerpt(line - (context ?? LINES_AROUND), line + (context ?? 2 * LINES_AROUND)),
      );
    }
    if (failures.length === 0) return Status.success;
    const encoding = diagnoseEncoding(inputText);
    if (encoding) host.stderr(`${nameOfInput(inputPath)}: note: ${encoding}\n`);
    return Status.badInput;
  },
};

/** Of several values, the one that is first among the choices wins. */
function strongestChoice(args: Arguments, name: string, choices: string[]): string | undefined {
  const given = args.texts(name);
  const wrong = given.find((value) => !choices.includes(value));
  if (wrong === undefined) return choices.find((choice) => given.includes(choice));
  throw new ToolError(`-${name} is one of ${choices.join(', ')}, not '${wrong}'`);
}

function read(path: string, host: Host): Promise<string> {
  return readInput(path, host).catch((error: unknown) => {
    throw error instanceof ToolError ? new ToolError(error.message, CANNOT_CHECK) : error;
  });
}

function explain(result: CheckResult, checks: Quoter, input: Quoter): string {
  const { name, pattern, position, searched, matched, nearestMiss, values = [] } = result;
  const severity = result.verdict === 'failed' ? 'error' : 'note';
  const message = result.message ?? 'passed';
  const lines = [
    position
      ? checks.at(position, severity, `${name}: ${message}`)
      : `command line: ${severity}: ${name}=${pattern}: ${message}\n`,
    ...values.map(([variable, value]) => `note: ${variable} is "${value}"\n`),
  ];
  if (searched && severity === 'error') {
    lines.push(input.at(searched, 'note', `searched from here to line ${searched.endLine}`));
  }
  if (matched) lines.push(input.at(matched, 'note', 'the match is here'));
  if (nearestMiss) lines.push(input.at(nearestMiss, 'note', 'this is the nearest miss'));
  return lines.join('');
}

/** Shows places in a normalized file. */
class Quoter {
  private readonly name: string;

  constructor(
    path: string,
    private readonly bytes: SourceText,
  ) {
    this.name = nameOfInput(path);
  }

  at({ line, column }: Position, severity: 'error' | 'note', message: string): string {
    const source = { lineText: () => textOfBytes(this.bytes.lineText(line)) };
    return formatDiagnostic(this.name, source, { severity, message, line, column });
  }

  excerpt(from: number, to: number): string {
    const { bytes } = this;
    const last = Math.min(to, bytes.lineOf(bytes.text.length - 1));
    let text = `\nIn ${this.name}:\n`;
    for (let line = Math.max(1, from); line <= last; line++) {
      const shown = textOfBytes(bytes.lineText(line).slice(0, MAX_DUMPED_LINE_LENGTH));
      text += `${String(line).padStart(6)} | ${shown}\n`;
    }
    return text;
  }
}
