/** What a pass calls to keep debug info true while it erases, merges, hoists and splits. */
export { invertDebugInfo, salvageDebugInfo } from './debug-info/salvage';
export { dropLocation, mergedLocation } from './debug-info/locations';
export { redundantRecords, variableKey } from './debug-info/redundant';
export { describeValueAt, fragmentExpression, valueRecord } from './debug-info/variables';
