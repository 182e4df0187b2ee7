// The parts of the engine that `scaling.mjs` times one by one. The library exports none of them.
export { cloneModule } from '../src/core/ir/clone';
export { SourceText } from '../src/core/support/diagnostic';
export { parseModule } from '../src/core/syntax/parse-module';
export { printModule } from '../src/core/syntax/print-module';
export { PASSES } from '../src/passes';
export { parsePipeline } from '../src/pipeline/parse';
export { runStep } from '../src/pipeline/run';
