/**
 * Writes the CHECK lines for one function. Names and numbers become variables, so that the checks
 * go on passing when a pass merely names something differently.
 *
 *   %sum = add i32 %a, 1     =>     ; CHECK-NEXT:    [[SUM:%.*]] = add i32 [[A]], 1
 */
import type { PrintedFunction } from './functions';

const LABEL = /^([-\w$.]+):$/;
const TOKEN = /"[^"]*"|%([-\w$.]+)|(?:(?<=!(\w+) )|)!(\d+)|#(\d+)|[[{]{2,}/g;
const LIT_KEYWORD = /(RUN|XFAIL|REQUIRES|UNSUPPORTED|DEFINE|ALLOW_RETRIES)$/;

/** LLVM's FileCheck cannot use a variable on the line that sets it, past this many groups. */
const MAX_BACK_REFERENCES = 9;

/** The variable for each metadata node and attribute group, by how it is printed. */
export type Variables = Map<string, string>;

/** `reserved` are the file's prefixes: `[[B:%.*]]` would be read as a directive of prefix B. */
export function checkLinesOf(
  { label, lines, attributes, typeNames }: PrintedFunction,
  prefix: string,
  reserved: ReadonlySet<string>,
): { lines: string[]; variables: Variables } {
  const blocks = new Set(lines.flatMap((line) => LABEL.exec(line)?.[1] ?? []));
  const generalizer = new Generalizer(blocks, typeNames, reserved);
  const [header, ...body] = lines;
  const checks = [
    ...(attributes ? [`; ${prefix}: ${attributes}`] : []),
    `; ${prefix}-LABEL: ${escaped(label)}`,
    `; ${prefix}-SAME: ${generalizer.patternOf(header)}`,
  ];
  for (const [index, line] of body.entries()) {
    if (line === '') continue;
    const directive = body[index - 1] === '' ? `${prefix}:     ` : `${prefix}-NEXT:`;
    checks.push(`; ${directive}  ${generalizer.patternOf(line)}`);
  }
  const shared = [...generalizer.variables].filter(([printed]) => !printed.startsWith('%'));
  return { lines: [...checks, ';'], variables: new Map(shared) };
}

/** For lines outside the functions. The checks of those have set the `known` variables. */
export function globalCheckLines(
  lines: readonly string[],
  prefix: string,
  reserved: ReadonlySet<string>,
  known: Variables,
): string[] {
  const typeNames = new Set(lines.flatMap((line) => line.match(/(?<=%)[-\w$.]+/g) ?? []));
  const generalizer = new Generalizer(
    new Set(),
    typeNames,
    new Set([...reserved, ...known.values()]),
  );
  for (const [printed, variable] of known) generalizer.variables.set(printed, variable);
  return lines.map((line) => `; ${prefix}: ${generalizer.patternOf(line)}`);
}

function escaped(text: string): string {
  return text.replace(/[[{]{2,}/g, (run) => {
    return /\[\[|\{\{/.test(run) ? `{{${run.replace(/./g, '\\$&')}}}` : run;
  });
}

class Generalizer {
  /** The variable for each value, node and group met so far, by how it is printed. */
  readonly variables = new Map<string, string>();
  private readonly taken: Set<string>;
  private groupsOnLine: string[] = [];

  constructor(
    private readonly blocks: ReadonlySet<string>,
    private readonly typeNames: ReadonlySet<string>,
    reserved: ReadonlySet<string>,
  ) {
    this.taken = new Set(reserved);
  }

  patternOf(line: string): string {
    this.groupsOnLine = [];
    const block = LABEL.exec(line)?.[1];
    if (block !== undefined) return `${this.block(block)}:`;
    return line.replace(TOKEN, (token, local?: string, kind?: string, node?: string) => {
      if (local !== undefined) return this.local(local);
      if (node !== undefined) return this.mention(token, `${kind ?? 'META'}${node}`, '![0-9]+');
      if (token.startsWith('#')) {
        return `#${this.mention(token, `ATTR${token.slice(1)}`, '[0-9]+')}`;
      }
      return escaped(token);
    });
  }

  private local(name: string): string {
    if (this.blocks.has(name)) return `%${this.block(name)}`;
    if (this.typeNames.has(name)) return `%${name}`;
    return this.mention(`%${name}`, name.replace(/^\d/, 'TMP$&'), '%.*');
  }

  private block(name: string): string {
    return this.mention(`%${name}`, name.replace(/^\d/, 'BB$&'), '.*');
  }

  private mention(printed: string, hint: string, wildcard: string): string {
    const known = this.variables.get(printed);
    if (known && this.groupsOnLine.indexOf(known) < MAX_BACK_REFERENCES) return `[[${known}]]`;
    const variable = known ?? this.freshVariable(hint);
    this.variables.set(printed, variable);
    this.groupsOnLine.push(variable);
    return known ? `{{${wildcard}}}` : `[[${variable}:${wildcard}]]`;
  }

  private freshVariable(hint: string): string {
    let name = hint.replace(/^\./, 'DOT').replace(/\W/g, '_').toUpperCase();
    while (this.taken.has(name) || LIT_KEYWORD.test(name)) name += '_';
    this.taken.add(name);
    return name;
  }
}
