/** Addresses, loads, stores and allocations. */
import type { Combines } from '../combine';
import { ACCESS_TYPES, UNPACK_AGGREGATES } from './access-types';
import { ADDRESS_CHAINS, SPLIT_SUM } from './address-chains';
import { ADDRESS_OF_PHI, ADDRESS_OF_SELECT } from './address-choices';
import { ADDRESS_FORM } from './address-form';
import { ADDRESS_IN_BYTES, ADDRESS_PROMISES, ONLY_ELEMENT } from './address-indices';
import { ALLOCAS } from './allocas';
import { ATOMICS } from './atomics';
import { BLOCK_OPERATIONS } from './block-operations';
import { COPY_OF_CONSTANT } from './constant-copies';
import { EMPTY_RANGES } from './empty-ranges';
import { FORWARD_TO_LOAD } from './forwarding';
import { FREE } from './free';
import { LOADS } from './loads';
import { MERGE_STORES } from './merge-stores';
import { POINTER_INTRINSICS } from './pointer-intrinsics';
import { STORES } from './stores';
import { UNUSED_ALLOCA } from './unused-allocations';

export const MEMORY: Combines = [
  ADDRESS_FORM,
  ADDRESS_OF_PHI,
  ADDRESS_CHAINS,
  ADDRESS_IN_BYTES,
  ADDRESS_PROMISES,
  SPLIT_SUM,
  ADDRESS_OF_SELECT,

  ACCESS_TYPES,
  ONLY_ELEMENT,
  UNPACK_AGGREGATES,
  FORWARD_TO_LOAD,
  LOADS,
  STORES,
  MERGE_STORES,
  ATOMICS,

  ALLOCAS,
  COPY_OF_CONSTANT,
  UNUSED_ALLOCA,
  FREE,

  BLOCK_OPERATIONS,
  EMPTY_RANGES,
  POINTER_INTRINSICS,
];
