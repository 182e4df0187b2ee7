/** The work as a command for LLVM's own `opt` or `llc`. */
import { base64urlnopad } from '@scure/base';
import { strToU8 } from 'fflate';
import { join, quote } from 'shlex';
import { looksLikeMir } from '../core/support/looks-like-mir';
import type { Work } from '../link/format';
import { copyText } from './files';
import { useWork } from './work';

/** The flags may have come from a stranger's link, so no part of them may act in a shell. */
function quotedFlags({ flags = '' }: Work): string {
  return join(flags.replace(/['"]/g, '').split(/\s+/).filter(Boolean));
}

function quotedPasses({ pipeline = '' }: Work): string {
  return quote(pipeline.replace(/\s+/g, ''));
}

function optArguments(work: Work): string {
  return `${work.pipeline ? `-passes=${quotedPasses(work)}` : ''} ${quotedFlags(work)}`.trim();
}

export function commandOf(work: Work): string {
  const triple = !work.flags?.includes('-mtriple') && '-mtriple=amdgcn';
  const command = looksLikeMir(work.source)
    ? ['llc', triple, quotedFlags(work), `-run-pass=${quotedPasses(work)}`, 'input.mir -o -']
    : ['opt -S', optArguments(work), 'input.ll'];
  return command.filter(Boolean).join(' ');
}

export function copyCommand(): Promise<void> {
  const command = commandOf(useWork.getState().work);
  return copyText(command, `the ${command.split(' ', 1)[0]} command`);
}

/** The text travels in the path of the address, which servers do not take at any length. */
const LONGEST_SENT_TEXT = 5000;

/** A link that opens the same input and pipeline in Compiler Explorer, if the text fits in one. */
export function compilerExplorerLink(work: Work): string | undefined {
  if (work.source.length > LONGEST_SENT_TEXT) return undefined;
  const compilers = [{ id: 'opttrunk', options: optArguments(work) }];
  const state = { sessions: [{ id: 1, language: 'llvm', source: work.source, compilers }] };
  return `https://godbolt.org/clientstate/${base64urlnopad.encode(strToU8(JSON.stringify(state)))}`;
}
