// Runs each pass alone on whole programs, in the form in which it meets them in a real pipeline.
import { askLlvm } from './compare.mjs';
import { LEFT_OUT } from './parting.mjs';
import { irFunctions, upToNames } from './units.mjs';

const IN_SSA = 'function(sroa)';
const TIDY = 'function(sroa,early-cse,instcombine<no-verify-fixpoint>,simplifycfg)';
const INLINED = `${TIDY},cgscc(inline,${TIDY})`;
const ROTATED = `${INLINED},function(loop-mssa(loop-rotate,licm))`;

/** What LLVM does to the front end's IR first, and the passes that are given the result. */
const STAGES = [
  [
    '',
    'default<O1> default<O2> sroa mem2reg lower-expect always-inline inferattrs globalopt globaldce',
  ],
  [
    IN_SSA,
    `dce adce bdce instsimplify instcombine early-cse simplifycfg sccp ipsccp reassociate reg2mem
    tailcallelim deadargelim function-attrs gvn-sink`,
  ],
  [TIDY, 'inline argpromotion loop-simplify lcssa loop-rotate nary-reassociate'],
  [
    INLINED,
    `gvn dse memcpyopt jump-threading correlated-propagation constraint-elimination licm mldst-motion
    aggressive-instcombine infer-alignment div-rem-pairs`,
  ],
  [
    ROTATED,
    'indvars loop-deletion loop-idiom loop-simplifycfg loop-instsimplify loop-unroll loop-unroll-full simple-loop-unswitch',
  ],
];

const SPELLINGS = {
  instcombine: 'instcombine<no-verify-fixpoint>',
  licm: 'loop-mssa(licm)',
  'simple-loop-unswitch': 'loop-mssa(simple-loop-unswitch<nontrivial>)',
};

function functionsIn(text) {
  return new Map([...irFunctions(text)].map(([name, body]) => [name, upToNames(body)]));
}

/** Counts the functions that either tool changes. One that irlab refuses counts against it. */
async function compareOn(run, pass, text) {
  const command = ['opt', '-S', `-passes=${SPELLINGS[pass] ?? pass}`, LEFT_OUT];
  const reference = askLlvm(command, text);
  if (reference === undefined) return [];
  const { stdout } = await run(command, { stdin: text });
  const [given, expected, actual] = [text, reference, stdout].map(functionsIn);
  return [...new Set([...given.keys(), ...expected.keys(), ...actual.keys()])]
    .map((name) => ({
      name,
      given: given.get(name),
      expected: expected.get(name),
      actual: actual.get(name),
    }))
    .filter((unit) => unit.expected !== unit.given || unit.actual !== unit.given);
}

/** Yields `{ pass, matched, total }` for each of the wanted passes, or for all. */
export async function* ratesOn(run, texts, wanted) {
  for (const [preparation, list] of STAGES) {
    const passes = list.split(/\s+/).filter((pass) => wanted.length === 0 || wanted.includes(pass));
    if (passes.length === 0) continue;
    const prepared = texts.flatMap(
      (text) => askLlvm(['opt', '-S', `-passes=${preparation}`], text) ?? [],
    );
    for (const pass of passes) {
      const units = [];
      for (const text of prepared) units.push(...(await compareOn(run, pass, text)));
      const matched = units.filter(({ expected, actual }) => expected === actual).length;
      yield { pass, matched, total: units.length };
    }
  }
}
