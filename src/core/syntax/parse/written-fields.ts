import type { DebugField, DebugNodeKind } from '../../ir/debug-node-table';
import type { FieldValue } from '../../ir/debug-nodes';
import type { MDOperand, MDScalar } from '../../ir/metadata';
import { present } from '../../support/invariant';

/** The fields of a node being read, each in the place where the node will keep it. */
export class WrittenFields {
  readonly operands: MDOperand[];
  readonly scalars: MDScalar[];
  /** The bits of the fields that have been given a value. */
  given = 0;

  constructor(readonly kind: DebugNodeKind) {
    this.operands = kind.emptyOperands.slice();
    this.scalars = kind.usualScalars.slice();
  }

  put({ isOperand, index, usual, bit }: DebugField, value: FieldValue): void {
    if (isOperand) this.operands[index] = typeof value === 'object' ? value : null;
    else this.scalars[index] = typeof value === 'object' ? usual : (value ?? usual);
    this.given |= bit;
  }

  has(name: string): boolean {
    return (this.given & this.field(name).bit) !== 0;
  }

  /** `undefined` for a field that was not written. */
  get(name: string): FieldValue {
    const { isOperand, index, bit } = this.field(name);
    if ((this.given & bit) === 0) return undefined;
    return isOperand ? this.operands[index] : this.scalars[index];
  }

  set(name: string, value: FieldValue): void {
    this.put(this.field(name), value);
  }

  delete(name: string): void {
    const field = this.field(name);
    this.put(field, undefined);
    this.given &= ~field.bit;
  }

  private field(name: string): DebugField {
    return present(this.kind.fields.get(name), name);
  }
}
