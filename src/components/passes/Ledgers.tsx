import type { ReactNode } from 'react';
import type { Ledger } from '../../trace/protocol';
import { Demangled } from '../controls/Demangled';
import './ledgers.css';

const signed = (amount: number): string => String(amount).replace('-', '−');

/** The sums behind a decision, item by item. */
export function Ledgers({ ledgers }: { readonly ledgers: readonly Ledger<string>[] }): ReactNode {
  return (
    <div className="ledgers">
      {ledgers.map(({ title, lines, total }) => (
        <table key={title}>
          <thead>
            <tr>
              <th scope="col">{title}</th>
              <td>{total !== undefined && signed(total)}</td>
            </tr>
          </thead>
          <tbody>
            {lines.map(({ label, amount }, at) => (
              <tr key={at}>
                <th scope="row">
                  <Demangled>{label}</Demangled>
                </th>
                <td>{signed(amount)}</td>
              </tr>
            ))}
          </tbody>
        </table>
      ))}
    </div>
  );
}
