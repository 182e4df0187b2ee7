/**
 * The bundler's warnings that say nothing to whoever runs `npm start`: how long each plugin took,
 * and that a worker needs at once some code that the command line loads late.
 */
export const QUIET = { bundlerTimings: false, ineffectiveDynamicImport: false };
