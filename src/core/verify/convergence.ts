/** Convergence tokens, which tell a GPU which threads must run a call together. */
import type { BasicBlock } from '../ir/block';
import { callHas } from '../ir/effects';
import type { CallLike } from '../ir/instruction';
import { unless, type Complaint, type Report } from './report';
import { findBundle } from '../ir/bundles';

const FAMILY = 'llvm.experimental.convergence.';

/** `calls` are those of one function, from top to bottom. */
export function verifyConvergence(calls: readonly CallLike[], report: Report): void {
  if (!calls.some((call) => call.intrinsic?.startsWith(FAMILY))) return;
  let lastConvergent: BasicBlock | undefined;
  for (const call of calls) {
    report.add(call, complaintAbout(call, lastConvergent === call.block));
    if (callHas(call, 'convergent')) lastConvergent = call.block;
  }
}

function complaintAbout(call: CallLike, followsAnother: boolean): Complaint {
  const hasToken = findBundle(call, 'convergencectrl') !== undefined;
  const name = call.intrinsic;
  if (!name?.startsWith(FAMILY)) {
    return unless(
      hasToken || !callHas(call, 'convergent'),
      'this function uses convergence tokens, so this call needs a "convergencectrl" bundle',
    );
  }
  const kind = name.slice(FAMILY.length);
  if (hasToken !== (kind === 'loop')) {
    return `${name} ${hasToken ? 'cannot have' : 'needs'} a "convergencectrl" bundle`;
  }
  if (kind !== 'anchor' && followsAnother) {
    return `${name} must be the first convergent call in its block`;
  }
  const fits = kind !== 'entry' || (call.block.isEntry && call.fn.attributes.fn.has('convergent'));
  return unless(fits, `${name} must be in the entry block of a convergent function`);
}
