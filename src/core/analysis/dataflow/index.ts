/** The data-flow framework, and the four analyses that are written in it. */
export { availableExpressions, type Computation } from './available-expressions';
export { constantPropagation, VARIES } from './constant-propagation';
export { liveness } from './liveness';
export { reachingDefinitions, type Definition } from './reaching-definitions';
export { intersectionLattice, unionLattice } from './sets';
export { DataFlowSolver, type DataFlowProblem, type Lattice, type Visit } from './solver';
