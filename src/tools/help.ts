import type { OptionSpec } from './arguments';
import type { Tool } from './tool';

const WIDEST_TERM = 30;

/** Terms and their descriptions in two columns. A long term has a line to itself. */
export function columns(rows: readonly (readonly [string, string])[]): string {
  const fitting = rows.map(([term]) => term.length).filter((length) => length <= WIDEST_TERM);
  const width = Math.max(0, ...fitting);
  const lines = rows.map(([term, description]) => {
    const lead = term.length > width ? `${term}\n  ${' '.repeat(width)}` : term.padEnd(width);
    return `  ${lead}  ${description}\n`;
  });
  return lines.join('');
}

function optionTerm({ name, kind, placeholder, isJoined, isValueOptional }: OptionSpec): string {
  if (isValueOptional) return `-${name}[=${placeholder}]`;
  return kind === 'switch' ? `-${name}` : `-${name}${isJoined ? '' : '='}${placeholder ?? 'N'}`;
}

export function toolHelp({ name, usage, summary, options, epilogue }: Tool): string {
  const table = columns(
    options
      .filter(({ isUnlisted }) => !isUnlisted)
      .map((option) => [optionTerm(option), option.summary]),
  );
  const parts = [`Usage: irlab ${name} ${usage}\n`, `${summary}.\n`, table && `Options:\n${table}`];
  return [...parts, epilogue].filter(Boolean).join('\n');
}

export function overview(tools: readonly Tool[]): string {
  return [
    'Usage: irlab <tool> [arguments]\n',
    "LLVM's middle end, in a browser tab or on the command line. It follows LLVM 22.\n",
    `Tools:\n${columns(tools.map(({ name, summary }) => [name, summary]))}`,
    "Run 'irlab <tool> --help' for a tool's options.\n",
  ].join('\n');
}
