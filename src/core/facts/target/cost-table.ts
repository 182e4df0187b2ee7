/** Reads the measured costs: a row for each operation, and a column for each type. */
import { scalarWidth, type Type, type VectorType } from '../../ir/types';
import { COLUMNS, COST_TABLES, ROWS } from './costs.generated';
import type { Family, Subtarget } from './subtarget';
import { addTo } from '../../support/lists';

/**
 * What is counted. `throughput` is the reciprocal of how many can start in a cycle, `latency` the
 * cycles until the result is ready, and `size-and-latency` a blend, for code that may not be needed.
 */
export type CostKind = 'throughput' | 'code-size' | 'latency' | 'size-and-latency';

const KINDS: readonly CostKind[] = ['throughput', 'code-size', 'latency', 'size-and-latency'];

export interface Estimate {
  /** `Infinity` for what the target cannot do at all. */
  readonly cost: number;
  /** Whether LLVM may well reckon otherwise. */
  readonly isGuess: boolean;
}

/** The four costs of each column that has any. */
type Row = Map<string, readonly number[]>;

function readCells(text: string): string[] {
  return text.split(' ').flatMap((run) => {
    const [cell, count = 1] = run.split('*');
    return Array<string>(Number(count)).fill(cell);
  });
}

/** A run asks for a few rows of hundreds, so each is read when it is first wanted. */
class Table {
  private readonly lines = new Map<string, { columns: readonly string[]; text: string }[]>();
  private readonly rows = new Map<string, Row>();

  /** Later lines win. */
  addLines(lines: readonly string[]): void {
    for (const line of lines) {
      const [numbers, text] = line.split(':');
      for (const number of numbers.split(' ')) {
        const [name, columns] = ROWS[Number(number)];
        addTo(this.lines, name, { columns: COLUMNS[columns], text });
      }
    }
  }

  has(name: string): boolean {
    return this.lines.has(name);
  }

  get(name: string): Row {
    let row = this.rows.get(name);
    if (row) return row;
    this.rows.set(name, (row = new Map()));
    for (const { columns, text } of this.lines.get(name) ?? []) {
      for (const [at, cell] of readCells(text).entries()) {
        if (cell !== '.')
          row.set(
            columns[at],
            cell.split('/').map((cost) => (cost === 'x' ? Infinity : +cost)),
          );
      }
    }
    return row;
  }
}

/** Where a family has no measure of its own, those of a like one serve as a guess. */
const STAND_INS: Partial<Record<Family, Family>> = { x86: 'x86-64', arm: 'aarch64', other: 'wasm' };

const tablesByLayers = new Map<string, Table>();
const tablesBySubtarget = new WeakMap<Subtarget, readonly [own: Table, standIn: Table]>();

/** The family's table, with the changes that each of the features makes. */
function tableFor(family: Family | undefined, features: ReadonlySet<string>): Table {
  const layers = Object.keys(COST_TABLES).filter((name) => {
    const [owner, feature] = name.split('+');
    return owner === family && (feature === undefined || features.has(feature));
  });
  let table = tablesByLayers.get(layers.join());
  if (table) return table;
  tablesByLayers.set(layers.join(), (table = new Table()));
  for (const layer of layers) table.addLines(COST_TABLES[layer]);
  return table;
}

function tablesOf(subtarget: Subtarget): readonly [own: Table, standIn: Table] {
  let tables = tablesBySubtarget.get(subtarget);
  if (!tables) {
    const { family, features } = subtarget;
    tables = [tableFor(family, features), tableFor(STAND_INS[family], features)];
    tablesBySubtarget.set(subtarget, tables);
  }
  return tables;
}

/** The column that stands for a type, which is taken `times` over if the type is too large. */
interface Column {
  readonly name: string;
  readonly times: number;
  readonly isGuess: boolean;
}

const MAX_MEASURED_BITS = 256;
const MAX_MEASURED_LANES = 32;

const powerOfTwoAbove = (number: number): number => 2 ** Math.ceil(Math.log2(number));

/** Widths that are no power of two cost alike between one power and the next. */
export function scalarColumn(type: Type): string {
  if (type.kind === 'pointer') return 'ptr';
  if (type.kind === 'void') return 'void';
  if (type.kind === 'float') {
    return { bfloat: 'half', ppc_fp128: 'fp128' }[type.format.name as string] ?? type.format.name;
  }
  if (type.kind !== 'integer') return '{ i64, i64 }';
  const { width } = type;
  if (width > 128) return 'i256';
  if (width < 8) return width === 1 ? 'i1' : 'i6';
  return `i${powerOfTwoAbove(width) === width ? width : powerOfTwoAbove(width) * 0.75}`;
}

function vectorColumn({ element, length, scalable }: VectorType): Column {
  const isFloat = element.kind === 'float';
  const given = scalarWidth(element) || 64;
  const width = given === 1 ? 1 : Math.min(Math.max(powerOfTwoAbove(given), isFloat ? 32 : 8), 64);
  const name = isFloat ? (width === 32 ? 'float' : 'double') : `i${width}`;
  const whole = Math.max(powerOfTwoAbove(length), 2);
  const lanes = Math.min(whole, MAX_MEASURED_BITS / width, MAX_MEASURED_LANES);
  const isGuess = scalable || lanes !== length || width !== given;
  return { name: `<${lanes} x ${name}>`, times: whole / lanes, isGuess };
}

function plainColumn(type: Type): Column {
  const name = scalarColumn(type);
  const width = scalarWidth(type);
  const times = Math.max(powerOfTwoAbove(width) / MAX_MEASURED_BITS, 1);
  const isGuess = type.kind === 'float' ? name !== type.format.name : width > 128 && width !== 256;
  return { name, times, isGuess };
}

const columns = new WeakMap<Type, Column>();

function columnOf(type: Type): Column {
  let column = columns.get(type);
  if (!column)
    columns.set(type, (column = type.kind === 'vector' ? vectorColumn(type) : plainColumn(type)));
  return column;
}

export function hasRow(subtarget: Subtarget, row: string): boolean {
  return tablesOf(subtarget).some((table) => table.has(row));
}

/** `undefined` if the row has nothing for the type. */
export function measuredCost(
  subtarget: Subtarget,
  row: string,
  type: Type,
  kind: CostKind,
): Estimate | undefined {
  const { name, times, isGuess } = columnOf(type);
  const [own, standIn] = tablesOf(subtarget);
  const measured = own.get(row).get(name);
  const costs = measured ?? standIn.get(row).get(name);
  if (!costs) return undefined;
  const cost = costs[costs.length === 1 ? 0 : KINDS.indexOf(kind)];
  // Without a target, no type is dearer than another.
  if (subtarget.family === 'none') return { cost, isGuess: false };
  return { cost: cost * times, isGuess: isGuess || !measured };
}
