import './verdict.css';
import { Check, CircleHelp, CircleX, ShieldCheck, ShieldHalf } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Verdict } from '../../workers/check/protocol';

const ICONS = {
  proved: ShieldCheck,
  bounded: ShieldHalf,
  tested: Check,
  counterexample: CircleX,
  unknown: CircleHelp,
};

/** Each verdict has a shape of its own, as well as a colour. */
export function VerdictIcon({ kind }: { readonly kind: Verdict['kind'] }): ReactNode {
  const Icon = ICONS[kind];
  return <Icon aria-hidden className={`verdict-${kind}`} />;
}
