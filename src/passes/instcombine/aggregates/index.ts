/** `extractvalue` and `insertvalue`: the members of structs and arrays. */
import type { Combines } from '../combine';
import { EXTRACTIONS } from './extract';
import { OVERWRITTEN_MEMBER, REASSEMBLY } from './insert';

export const AGGREGATES: Combines = [EXTRACTIONS, OVERWRITTEN_MEMBER, REASSEMBLY];
