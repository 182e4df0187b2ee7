import type { ReactNode } from 'react';
import { useDemangled } from '../../state/names';

/** A text that may name C++ or Rust functions. The pointer finds the names that the IR has. */
export function Demangled({ children }: { readonly children: string }): ReactNode {
  const text = useDemangled(children);
  return text === children ? text : <span title={children}>{text}</span>;
}
