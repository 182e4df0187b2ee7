// The import rules. docs/architecture.md explains the rows.

/** From the top down. A folder imports only from itself and from rows below its own. */
const ROWS = [
  ['components'],
  ['editor'],
  ['state'],
  ['workers', 'cli'],
  ['tools'],
  ['lessons'],
  ['fuzz', 'plugin', 'graph', 'trace'],
  ['reduce', 'check', 'diff', 'language'],
  ['pipeline', 'interpreter', 'filecheck', 'paste', 'link'],
  ['passes', 'mir'],
  ['core/rules'],
  ['core/transform', 'core/verify'],
  ['core/analysis', 'core/syntax'],
  ['core/facts'],
  ['core/pattern'],
  ['core/ir'],
  ['core/target', 'core/numeric', 'core/support'],
];

const inside = (folders) => `^src/(${folders.join('|')})/`;
const PAGE = ROWS.slice(0, 3).flat();
const FORMATS = ['link', 'lessons/format'];

const layerRules = ROWS.flatMap((row, level) =>
  row.map((folder) => ({
    name: `${folder}-imports-only-from-below`,
    severity: 'error',
    from: { path: inside([folder]) },
    to: { path: inside(ROWS.slice(0, level + 1).flat()), pathNot: inside([folder]) },
  })),
);

module.exports = {
  forbidden: [
    ...layerRules,
    {
      name: 'no-cycles',
      comment: 'Types may name each other, as a block and its instructions must. Code may not.',
      severity: 'error',
      from: {},
      to: { circular: true, viaOnly: { dependencyTypesNot: ['type-only'] } },
    },
    {
      name: 'the-page-does-not-load-the-engine',
      comment: 'It sees the workers through their client and protocol, so first paint never waits.',
      severity: 'error',
      from: { path: inside(PAGE) },
      to: {
        path: '^src/',
        pathNot: [
          inside([...PAGE, ...FORMATS, 'workers/client', 'core/support']),
          'protocol\\.ts$',
          '^src/pipeline/syntax',
        ],
      },
    },
    {
      name: 'formats-do-not-load-the-engine',
      comment: 'The page imports them, and so all that they import.',
      severity: 'error',
      from: { path: inside(FORMATS) },
      to: { path: '^src/', pathNot: inside([...FORMATS, 'core/support']) },
    },
    {
      name: 'workers-stand-apart',
      comment: 'What two workers both run is in `workers/shared/`. Protocols may name each other.',
      severity: 'error',
      from: { path: '^src/workers/([^/]+)/', pathNot: '^src/workers/(client|sandbox)/' },
      to: {
        path: '^src/workers/',
        pathNot: ['^src/workers/($1|shared)/', 'protocol\\.ts$'],
      },
    },
    {
      name: 'only-the-primitives-write-ir',
      severity: 'error',
      from: { pathNot: '^src/core/ir/' },
      to: { path: '^src/core/ir/writable' },
    },
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'default'] },
  },
};
