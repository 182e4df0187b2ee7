/** Global variables, aliases and ifuncs, and what they share with functions. */
import { present } from '../support/invariant';
import { AttributeSet } from './attributes';
import type { Constant } from './constants';
import type { IRFunction } from './function';
import { findAttachment, type Attachment, type MDNode } from './metadata';
import type { Module } from './module';
import { pointerType, type PointerType, type Type } from './types';
import { ValueBase, type Use } from './use';
import { writable } from './writable';

export type GlobalValue = GlobalVariable | GlobalAlias | IRFunction;

export const LINKAGES = [
  'external',
  'private',
  'internal',
  'available_externally',
  'linkonce',
  'linkonce_odr',
  'weak',
  'weak_odr',
  'common',
  'appending',
  'extern_weak',
] as const;
type Linkage = (typeof LINKAGES)[number];

export const COMDAT_KINDS = ['any', 'exactmatch', 'largest', 'nodeduplicate', 'samesize'] as const;

export const SANITIZER_KEYWORDS = [
  'no_sanitize_address',
  'no_sanitize_hwaddress',
  'sanitize_memtag',
  'sanitize_address_dyninit',
] as const;

export const USED_LISTS = ['llvm.used', 'llvm.compiler.used'];

export interface Comdat {
  readonly name: string;
  selection: (typeof COMDAT_KINDS)[number];
}

/** How a global is linked and placed. An empty string means the keyword is absent. */
export interface GlobalProperties {
  readonly linkage: Linkage;
  readonly dsoLocal: boolean;
  readonly visibility: '' | 'hidden' | 'protected';
  readonly dllStorage: '' | 'dllimport' | 'dllexport';
  readonly threadLocal: '' | 'generaldynamic' | 'localdynamic' | 'initialexec' | 'localexec';
  readonly unnamedAddress: '' | 'unnamed_addr' | 'local_unnamed_addr';
  readonly section: string;
  readonly partition: string;
  readonly comdat: Comdat | undefined;
  /** 0 if none is given. */
  readonly align: number;
  // Of variables only:
  readonly isConstant: boolean;
  readonly externallyInitialized: boolean;
  readonly codeModel: string;
  readonly sanitizers: readonly string[];
  readonly variableAttributes: AttributeSet;
  // Of functions only:
  readonly callingConvention: number;
  readonly garbageCollector: string | undefined;
}

const DEFAULT_PROPERTIES: GlobalProperties = {
  linkage: 'external',
  dsoLocal: false,
  visibility: '',
  dllStorage: '',
  threadLocal: '',
  unnamedAddress: '',
  section: '',
  partition: '',
  comdat: undefined,
  align: 0,
  isConstant: false,
  externallyInitialized: false,
  codeModel: '',
  sanitizers: [],
  variableAttributes: AttributeSet.EMPTY,
  callingConvention: 0,
  garbageCollector: undefined,
};

/** The constants that a global may hold, by operand number. */
export const GlobalOperand = { initializer: 0, target: 0, personality: 0, prefix: 1, prologue: 2 };

export abstract class GlobalBase extends ValueBase<PointerType> {
  readonly parent: Module | undefined = undefined;
  readonly properties: GlobalProperties = DEFAULT_PROPERTIES;
  readonly attachments: readonly Attachment[] = [];
  readonly operandUses: readonly (Use | undefined)[] = [];
  readonly sourceOffset: number = -1;

  /** `valueType` is the type of what the global's address points to. */
  constructor(
    name: string,
    readonly valueType: Type,
    addressSpace = 0,
  ) {
    super(pointerType(addressSpace));
    writable(this as GlobalBase).name = name;
  }

  abstract get isDeclaration(): boolean;

  get module(): Module {
    return present(this.parent, 'the module of a global');
  }

  get hasLocalLinkage(): boolean {
    return this.properties.linkage === 'private' || this.properties.linkage === 'internal';
  }

  /** Whether the linker may put a different definition in its place. */
  get isInterposable(): boolean {
    return ['weak', 'linkonce', 'common', 'extern_weak'].includes(this.properties.linkage);
  }

  metadata(kind: string): MDNode | undefined {
    return findAttachment(this.attachments, kind);
  }

  protected constantOperand(index: number): Constant | undefined {
    return this.operandUses[index]?.value as Constant | undefined;
  }
}

export class GlobalVariable extends GlobalBase {
  readonly kind = 'variable';

  get initializer(): Constant | undefined {
    return this.constantOperand(GlobalOperand.initializer);
  }

  get isDeclaration(): boolean {
    return this.initializer === undefined;
  }

  /** The initializer, if the program is sure to start with it. */
  get definitiveInitializer(): Constant | undefined {
    const mayDiffer = this.isInterposable || this.properties.externallyInitialized;
    return mayDiffer ? undefined : this.initializer;
  }
}

/** Another name for an address, or (an ifunc) a function chosen by a resolver at load time. */
export class GlobalAlias extends GlobalBase {
  constructor(
    readonly kind: 'alias' | 'ifunc',
    name: string,
    valueType: Type,
    addressSpace: number,
  ) {
    super(name, valueType, addressSpace);
  }

  /** The aliasee or the resolver. */
  get target(): Constant {
    return present(this.constantOperand(GlobalOperand.target), 'the target of an alias');
  }

  get isDeclaration(): boolean {
    return false;
  }
}
