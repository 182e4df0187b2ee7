import { Ban, Check, Minus, X } from 'lucide-react';
import type { ReactNode } from 'react';

const ICONS = { passed: Check, failed: X, skipped: Minus, unsupported: Ban };

export function VerdictIcon({ verdict }: { readonly verdict: keyof typeof ICONS }): ReactNode {
  const Icon = ICONS[verdict];
  return (
    <span className={`verdict-icon ${verdict}`} title={verdict}>
      <Icon aria-hidden />
      <span className="visually-hidden">{verdict}</span>
    </span>
  );
}
