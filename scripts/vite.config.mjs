// Bundles a script that imports the TypeScript of src/.
export default {
  publicDir: false,
  logLevel: 'warn',
  build: { outDir: '.cache/scripts', target: 'node20' },
};
