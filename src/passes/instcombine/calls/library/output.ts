/** Writing to streams. The simpler functions give other results, so a result must be unused. */
import { constantStringAt, knownStringLength } from '../../../../core/analysis/constant-strings';
import { canEmit, type LibraryName } from '../../../../core/facts/library';
import { intTypeOf } from '../../../../core/facts/library/prototypes';
import type { CallLike } from '../../../../core/ir/instruction';
import type { Value } from '../../../../core/ir/values';
import { callWith } from '../../../../core/transform/calls';
import { declareLibraryFunction } from '../../../../core/transform/library-calls';
import {
  delegate,
  outcome,
  type Fold,
  type Folds,
  type LibraryBuilder,
  type Outcome,
} from './fold';

const NOTHING = outcome('it writes nothing', (b) => b.result(0));

function asCharacter(builder: LibraryBuilder, value: Value, extension: 'zext' | 'sext'): Value {
  return builder.resize(
    extension,
    value,
    intTypeOf(builder.fn.module),
    extension === 'sext' ? 'chari' : '',
  );
}

/** Text with no conversions in it, to standard output. */
function printText(call: CallLike, text: string): Outcome | undefined {
  if (text === '') return NOTHING;
  if (text.length === 1) return delegate(call, 'putchar', (b) => [b.int(text.charCodeAt(0))]);
  return text.endsWith('\n')
    ? delegate(call, 'puts', (b) => [b.string(text.slice(0, -1))])
    : undefined;
}

const printf: Fold = (call) => {
  const [format, argument] = [constantStringAt(call.operand(0)), call.args.at(1)];
  if (format === '') return NOTHING;
  if (format === undefined || call.hasUses) return undefined;
  if (format === '%%' || format === '%') return printText(call, '%');
  if (!format.includes('%')) return printText(call, format);
  if (format === '%c' && argument?.type.kind === 'integer') {
    return delegate(call, 'putchar', (b) => [asCharacter(b, argument, 'zext')]);
  }
  if (argument?.type.kind !== 'pointer') return undefined;
  if (format === '%s\n') return delegate(call, 'puts', () => [argument]);
  const text = format === '%s' ? constantStringAt(argument) : undefined;
  return text === undefined ? undefined : printText(call, text);
};

function writeBytes(
  call: CallLike,
  pointer: Value,
  count: bigint | number,
  stream: Value,
): Outcome | undefined {
  return delegate(call, 'fwrite', (b) => [pointer, b.size(count), b.size(1), stream]);
}

const fprintf: Fold = (call) => {
  const [stream, pointer] = call.args;
  const [format, argument] = [constantStringAt(pointer), call.args.at(2)];
  if (format === undefined || call.hasUses) return undefined;
  if (!argument)
    return format.includes('%') ? undefined : writeBytes(call, pointer, format.length, stream);
  if (format === '%c' && argument.type.kind === 'integer') {
    return delegate(call, 'fputc', (b) => [asCharacter(b, argument, 'sext'), stream]);
  }
  const isString = format === '%s' && argument.type.kind === 'pointer';
  return isString ? delegate(call, 'fputs', () => [argument, stream]) : undefined;
};

/** Some small systems have versions that leave out the code for floats, or for the longest ones. */
export function orSmallerVersion(
  fold: Fold,
  withoutFloats: LibraryName,
  withoutQuads: LibraryName,
): Fold {
  return (call, cx) => {
    const widths = call.args.flatMap(({ type }) =>
      type.kind === 'float' ? type.format.width : [],
    );
    const version = (name: LibraryName): Outcome | undefined =>
      canEmit(name, cx.fn)
        ? outcome(`${name} is smaller, and enough`, (b) => {
            const callee = declareLibraryFunction(
              cx.fn.module,
              name,
              call.details.functionType.parameters,
            );
            return b.add(callWith(call, { callee, bundles: [] }));
          })
        : undefined;
    return (
      fold(call, cx) ??
      (widths.length === 0 ? version(withoutFloats) : undefined) ??
      (widths.includes(128) ? undefined : version(withoutQuads))
    );
  };
}

export const OUTPUT_FOLDS: Folds = {
  printf: orSmallerVersion(printf, 'iprintf', '__small_printf'),
  fprintf: orSmallerVersion(fprintf, 'fiprintf', '__small_fprintf'),
  puts: (call) =>
    !call.hasUses && constantStringAt(call.operand(0)) === '' ? printText(call, '\n') : undefined,
  fputs(call) {
    const [pointer, stream] = call.args;
    const length =
      call.hasUses || call.fn.prefersSmallCode ? undefined : knownStringLength(pointer);
    return length === undefined ? undefined : writeBytes(call, pointer, length, stream);
  },
  fwrite(call) {
    const [pointer, size, count, stream] = call.args;
    if (size.kind !== 'int' || count.kind !== 'int') return undefined;
    const bytes = size.value * count.value;
    if (bytes === 0n) return NOTHING;
    if (bytes !== 1n || call.hasUses || !canEmit('fputc', call.fn)) return undefined;
    return outcome('it writes one byte', (b) => {
      b.library('fputc', [asCharacter(b, b.load(pointer, 'char'), 'sext'), stream]);
    });
  },
};
