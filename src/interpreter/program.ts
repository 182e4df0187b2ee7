/** Starting a whole program. */
import type { IRFunction } from '../core/ir/function';
import { allocationSize } from '../core/ir/type-layout';
import { PTR } from '../core/ir/types';
import { bytesOfText } from '../core/support/bytes';
import { bytesOfCString } from './bytes';
import type { InputObject, InputValue, Scenario } from './scenario';

const FIRST_ADDRESS = 0x1000n;

/** The scenario of `main(argc, argv, envp)`, or nothing if `main` has other parameters. */
export function commandLineScenario(
  main: IRFunction,
  words: readonly string[],
): Scenario | undefined {
  const kinds = main.args.map(({ type }) => type.kind);
  if (kinds.length > 3 || kinds.some((kind, at) => kind !== (at ? 'pointer' : 'integer'))) {
    return undefined;
  }
  const step = Number(allocationSize(main.module.layout, PTR));
  const pointers = words.map((_, at) => {
    return { at: at * step, value: { object: `argv[${at}]`, offset: 0n } };
  });
  const size = (words.length + 1) * step;
  const objects: InputObject[] = [{ name: 'argv', address: FIRST_ADDRESS, size, pointers }];
  let address = FIRST_ADDRESS + BigInt(size);
  for (const [at, word] of words.entries()) {
    const bytes = bytesOfCString(bytesOfText(word));
    objects.push({ name: `argv[${at}]`, address: address + 1n, size: bytes.length, bytes });
    address += BigInt(bytes.length + 1);
  }
  const args: InputValue[] = [
    BigInt(words.length),
    { object: 'argv', offset: 0n },
    { object: 'argv', offset: BigInt(size - step) },
  ];
  return kinds.length === 0 ? { args: [] } : { args: args.slice(0, kinds.length), objects };
}
