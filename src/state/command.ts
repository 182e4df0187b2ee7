/** The work as a command for LLVM's own `opt` or `llc`, or for irlab's if it runs a user's pass. */
import { base64urlnopad } from '@scure/base';
import { strToU8 } from 'fflate';
import { join, quote } from 'shlex';
import { looksLikeMir } from '../core/support/looks-like-mir';
import type { Work } from '../link/format';
import { USER_GROUP } from '../workers/engine/protocol';
import { USER_PASS_FILE } from '../workers/sandbox/protocol';
import { copyText } from './files';
import { namesIn } from './my-pass/report';
import { useResults } from './results';
import { useWork } from './work';
import { irOf } from './clang/made';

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

export function needsUserPass({ pass, pipeline }: Work): boolean {
  const known = useResults.getState().catalog?.passes ?? [];
  const isBuiltIn = (name: string): boolean =>
    known.some((info) => info.name === name && info.group !== USER_GROUP);
  return Boolean(pass?.trim()) && !namesIn(pipeline).every(isBuiltIn);
}

export function commandOf(work: Work): string {
  const opt = needsUserPass(work) ? `irlab opt -load-pass-plugin=${USER_PASS_FILE}` : 'opt';
  const triple = !work.flags?.includes('-mtriple') && '-mtriple=amdgcn';
  const command = looksLikeMir(work.source)
    ? ['llc', triple, quotedFlags(work), `-run-pass=${quotedPasses(work)}`, 'input.mir -o -']
    : [opt, '-S', optArguments(work), 'input.ll'];
  return command.filter(Boolean).join(' ');
}

export function copyCommand(): Promise<void> {
  const command = commandOf(useWork.getState().work);
  const hint = command.startsWith('irlab') ? `. It needs ${USER_PASS_FILE}, from My pass` : '';
  return copyText(command, `the ${command.split(' ', 1)[0]} command${hint}`);
}

/** The text travels in the path of the address, which servers do not take at any length. */
const MAX_SENT_TEXT_LENGTH = 5000;

/** A link that opens the same input and pipeline in Compiler Explorer, if the text fits in one. */
export function compilerExplorerLink(work: Work): string | undefined {
  const source = irOf(work);
  if (source.length > MAX_SENT_TEXT_LENGTH) return undefined;
  const compilers = [{ id: 'opt2210', options: optArguments(work) }];
  const state = { sessions: [{ id: 1, language: 'llvm', source, compilers }] };
  return `https://godbolt.org/clientstate/${base64urlnopad.encode(strToU8(JSON.stringify(state)))}`;
}
