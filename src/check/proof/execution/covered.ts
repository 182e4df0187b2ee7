/**
 * The attributes and metadata that proofs know of. Whatever is in none of these lists makes the
 * prover decline, so a word that a later LLVM adds cannot slip into a proof.
 */
import type { AttributeList } from '../../../core/ir/attributes';
import { notCovered } from '../no-proof';

const words = (text: string): ReadonlySet<string> => new Set(text.trim().split(/\s+/));

/** They change how a value is passed, so both sides must have the same ones. */
export const ABI_ATTRIBUTES = words(`
  zeroext signext noext inreg nest swiftself swiftasync alignstack byval byref sret`);

const MODELLED_ATTRIBUTES = words(`
  noundef nonnull align range nofpclass dereferenceable dereferenceable_or_null returned
  readnone readonly writeonly writable initializes captures noalias dead_on_return dead_on_unwind
  memory nofree nosync nounwind noreturn willreturn mustprogress norecurse nocallback speculatable
  nocreateundeforpoison null_pointer_is_valid builtin nobuiltin
  allockind allocsize allocalign allocptr immarg`);

/** They steer the optimizer, the code generator or instrumentation, and no run breaks them. */
const INERT_ATTRIBUTES = words(`
  alwaysinline inlinehint noinline cold hot minsize optsize optdebug optnone optforfuzzing nomerge
  noduplicate nodivergencesource noimplicitfloat noredzone nonlazybind nocf_check jumptable uwtable
  fn_ret_thunk_extern hybrid_patchable noprofile skipprofile vscale_range
  ssp sspreq sspstrong safestack shadowcallstack speculative_load_hardening
  sanitize_address sanitize_alloc_token sanitize_hwaddress sanitize_memtag sanitize_memory
  sanitize_numerical_stability sanitize_realtime sanitize_realtime_blocking sanitize_thread
  sanitize_type nosanitize_bounds nosanitize_coverage disable_sanitizer_instrumentation`);

export function requireCovered({ fn, result, parameters }: AttributeList): void {
  for (const { all } of [fn, result, ...parameters]) {
    for (const { name } of all) {
      // Of the string attributes, only those about floats have a meaning in the language.
      if (name.startsWith('"') || MODELLED_ATTRIBUTES.has(name)) continue;
      if (!INERT_ATTRIBUTES.has(name) && !ABI_ATTRIBUTES.has(name))
        notCovered(`the attribute ${name}`);
    }
  }
}

/** About the value of a load or a call. */
export const VALUE_METADATA = words(`
  noundef nonnull align range dereferenceable dereferenceable_or_null`);

/** About the accesses of a load, a store or an intrinsic such as `llvm.memcpy`. */
export const ACCESS_METADATA = words('tbaa alias.scope noalias');

export const INERT_METADATA = words(`
  dbg DIAssignID prof unpredictable nontemporal annotation srcloc llvm.loop irr_loop make.implicit
  heapallocsite memprof callsite callee_type alloc_token nosanitize pcsections coro.outside.frame`);
