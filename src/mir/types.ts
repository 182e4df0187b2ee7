/** Low-level types: `s32`, `p1`, `<2 x s16>`. They count bits, and give them no meaning. */

/** Equal types are the same object, so `===` compares them. */
export class LowLevelType {
  private static readonly known = new Map<string, LowLevelType>();

  /** The type of one lane. For anything but a vector, the type itself. */
  readonly element: LowLevelType;

  private constructor(
    readonly text: string,
    readonly kind: 'scalar' | 'pointer' | 'vector',
    readonly bits: number,
    readonly lanes: number,
    element?: LowLevelType,
  ) {
    this.element = element ?? this;
  }

  static of(
    text: string,
    kind: LowLevelType['kind'],
    bits: number,
    element?: LowLevelType,
  ): LowLevelType {
    let type = this.known.get(text);
    if (!type) {
      type = new LowLevelType(text, kind, bits, element ? bits / element.bits : 1, element);
      this.known.set(text, type);
    }
    return type;
  }

  get isScalar(): boolean {
    return this.kind === 'scalar';
  }

  get isPointer(): boolean {
    return this.kind === 'pointer';
  }

  get isVector(): boolean {
    return this.kind === 'vector';
  }

  /** Of a pointer, or of a vector of them. */
  get addressSpace(): number {
    return Number(this.element.text.slice(1));
  }

  withLanes(lanes: number): LowLevelType {
    return vector(lanes, this.element);
  }

  /** As many lanes as this type has, each an integer of `bits` bits. */
  withElementBits(bits: number): LowLevelType {
    return vector(this.lanes, scalar(bits));
  }
}

export function scalar(bits: number): LowLevelType {
  return LowLevelType.of(`s${bits}`, 'scalar', bits);
}

export function pointer(addressSpace: number, bits: number): LowLevelType {
  return LowLevelType.of(`p${addressSpace}`, 'pointer', bits);
}

/** There is no vector of one lane: that is the element itself. */
export function vector(lanes: number, element: LowLevelType): LowLevelType {
  if (lanes === 1) return element;
  return LowLevelType.of(`<${lanes} x ${element.text}>`, 'vector', lanes * element.bits, element);
}
