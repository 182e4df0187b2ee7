/** The passes of `examples/passes/`, each with an input that shows what it does. */

export interface SamplePass {
  /** Its file, without `.ts`. */
  readonly name: string;
  /** Its first line. */
  readonly title: string;
  readonly pass: string;
  readonly source: string;
  readonly pipeline: string;
}

const FILES = import.meta.glob<string>('../../examples/passes/*.{ts,ll}', {
  query: '?raw',
  import: 'default',
  eager: true,
});

const NAMES = [
  'starter',
  'peepholes',
  'multiply-to-shift',
  'reuse-arithmetic',
  'divide-to-shift',
  'join-additions',
  'bounds-outward',
];

export const SAMPLE_PASSES: readonly SamplePass[] = NAMES.map((name) => {
  const [pass, source] = ['ts', 'll'].map((end) => FILES[`../../examples/passes/${name}.${end}`]);
  const [, title = name, pipeline = name] =
    /^\/\/ (.*)[^]*?(?: name: |rules\(\s*)'(.*)'/.exec(pass) ?? [];
  return { name, title, pass, source, pipeline };
});
