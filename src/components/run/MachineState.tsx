import type { ReactNode } from 'react';
import { counted } from '../../core/support/words';
import { useDemangler } from '../../state/names';
import { moveDebugger, useRun } from '../../state/run';
import type { ObjectView, Snapshot } from '../../workers/debugger/protocol';
import { Button } from '../controls/Button';

const SPECIAL_BYTES = { undef: '??', poison: '!!' };

function MemoryObject({ object }: { readonly object: ObjectView }): ReactNode {
  const { name, size, bytes, isLive, address } = object;
  const cells = bytes.map((byte) => {
    return typeof byte === 'number' ? byte.toString(16).padStart(2, '0') : SPECIAL_BYTES[byte];
  });
  return (
    <li>
      <details open={size <= 16}>
        <summary title={`At ${address}`}>
          <code>{name}</code>{' '}
          <span className="muted">{isLive ? counted(size, 'byte') : 'dead'}</span>
        </summary>
        <code className="bytes">
          {cells.join(' ')}
          {bytes.length < size && ' …'}
        </code>
      </details>
    </li>
  );
}

/** The call stack, the memory and the output, as they are at this step. */
export function MachineState({ snapshot }: { readonly snapshot: Snapshot }): ReactNode {
  const { stack, depth, objects, objectCount, stdout, outcome } = snapshot;
  const chosen = useRun((state) => state.frame);
  const demangled = useDemangler(stack.map(({ functionName }) => functionName));
  return (
    <section className="run-state" aria-label="Call stack and memory">
      <h3>Call stack</h3>
      <ol>
        {stack.map(({ functionName }, frame) => (
          <li key={frame}>
            <Button
              label={demangled(functionName)}
              title={functionName}
              aria-pressed={frame === chosen}
              onClick={() => moveDebugger('stay', { frame })}
            />
          </li>
        ))}
        {depth > stack.length && <li className="muted">and {depth - stack.length} more</li>}
      </ol>
      <h3>Memory</h3>
      <ul>
        {objects.toReversed().map((object) => (
          <MemoryObject key={object.id} object={object} />
        ))}
        {objectCount > objects.length && (
          <li className="muted">and {objectCount - objects.length} older objects</li>
        )}
      </ul>
      <p className="muted">
        {objects.length === 0 ? 'Nothing is allocated.' : '?? is undef, and !! is poison.'}
      </p>
      {!outcome && stdout !== '' && (
        <>
          <h3>Output so far</h3>
          <code className="printed">{stdout.slice(-2000)}</code>
        </>
      )}
    </section>
  );
}
