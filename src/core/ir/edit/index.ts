/**
 * The edit primitives: the only way to change IR from outside `core/ir/`. Each one reports to the
 * module's listeners.
 */
export * from './blocks';
export {
  addDebugRecords,
  eraseDebugRecord,
  eraseDebugRecords,
  takeDebugRecords,
} from './debug-records';
export * from './globals';
export * from './instructions';
export { MAX_LOCAL_NAME_LENGTH, setName, takeName } from './names';
export * from './operands';
export * from './properties';
export * from './replace';
export * from './signature';
