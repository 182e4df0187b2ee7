import type { OptionSpec } from './arguments';
import { PIPELINE_FLAGS } from './opt-options';
import type { Tool } from './tool';

const MAX_TERM_WIDTH = 30;

/** Terms and their descriptions in two columns. A long term has a line to itself. */
export function columns(rows: readonly (readonly [string, string])[]): string {
  const fitting = rows.map(([term]) => term.length).filter((length) => length <= MAX_TERM_WIDTH);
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

function optionTable(title: string, options: readonly OptionSpec[]): string {
  const rows = options.map((option) => [optionTerm(option), option.summary] as const);
  return rows.length === 0 ? '' : `${title}:\n${columns(rows)}`;
}

/** The flags of passes are many, so they come last, and only `opt` lists them. */
export function toolHelp({ name, usage, summary, options, epilogue }: Tool): string {
  const flags = options.filter((option) => PIPELINE_FLAGS.includes(option));
  const own = options.filter((option) => !option.isUnlisted && !flags.includes(option));
  const pointer = "It also takes the flags of passes, which 'irlab opt --help' lists.\n";
  const parts = [
    `Usage: irlab ${name} ${usage}\n`,
    `${summary}.\n`,
    optionTable('Options', own),
    epilogue,
    name === 'opt' ? optionTable('Flags of passes', flags) : flags.length > 0 && pointer,
  ];
  return parts.filter(Boolean).join('\n');
}

export function overview(tools: readonly Tool[]): string {
  return [
    'Usage: irlab <tool> [arguments]\n',
    "LLVM's middle end, in a browser tab or on the command line. It follows LLVM 22.\n",
    `Tools:\n${columns(tools.map(({ name, summary }) => [name, summary]))}`,
    "Run 'irlab <tool> --help' for a tool's options, and 'irlab --version' for the release.\n",
  ].join('\n');
}
