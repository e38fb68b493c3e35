; Attributes with payloads, their order in a set, and the numbering of groups.
declare void @memory_none() memory(none)
declare void @memory_mixed() memory(read, argmem: readwrite, inaccessiblemem: none, errnomem: write, target_mem1: none)
declare void @memory_located() memory(argmem : read)
declare void @old_memory() argmemonly readonly
declare void @older_memory() #0
declare void @oldest_memory() inaccessiblemem_or_argmemonly writeonly
declare void @tables() uwtable(sync) alignstack(16) vscale_range(2)
declare void @default_tables() uwtable(async) vscale_range(1, 0) "b" "a"="\01" "b"="again"
declare noalias ptr @allocate(i64, i64 allocalign) allocsize(0) allockind("zeroed,alloc") "alloc-family"="m"
declare ptr @reallocate(ptr allocptr, i32, i32) allockind("realloc") allocsize(2, 1)

declare void @captures(ptr nocapture, ptr captures(address, read_provenance), ptr captures(ret: address_is_null),
    ptr captures(address_is_null, ret: address, provenance), ptr captures(provenance, ret: none))
declare nofpclass(nan ninf) float @classes(float nofpclass(1023), double nofpclass(snan qnan pzero nsub pnorm))
declare range(i8 -1, 127) i8 @ranges(i128 range(i128 0, 18446744073709551616), <2 x i8> range(i8 255, 3))
declare void @pointers(ptr sret({ i8 }) writable dead_on_unwind initializes((-4, 0), (8, 12)) align(8),
    ptr dereferenceable_or_null(1) dereferenceable(2) nonnull noundef readonly nofree "s"="t", ptr byref(i64),
    ptr nest, ptr swiftself, ptr swiftasync, ptr swifterror, ptr dead_on_return writeonly, ptr inalloca(i8))
declare inreg zeroext i8 @integers(i8 returned zeroext, i8 signext, i8 noext)

define void @many() #1 #2 align 2 {
  call void @memory_none() #2
  call void @memory_none() builtin nomerge
  call void @memory_none() #0
  ret void
}

attributes #0 = { readnone nounwind }
attributes #1 = { willreturn sspstrong speculative_load_hardening skipprofile shadowcallstack sanitize_type
    sanitize_thread sanitize_realtime sanitize_numerical_stability sanitize_memory sanitize_memtag sanitize_hwaddress
    sanitize_alloc_token sanitize_address safestack returns_twice presplitcoroutine optsize optforfuzzing
    null_pointer_is_valid nonlazybind nosync nosanitize_coverage nosanitize_bounds noreturn noredzone norecurse
    noprofile noimplicitfloat noduplicate nodivergencesource nocreateundeforpoison nocf_check nocallback nobuiltin
    mustprogress minsize inlinehint hybrid_patchable hot fn_ret_thunk_extern disable_sanitizer_instrumentation
    coro_elide_safe coro_only_destroy_when_complete convergent alwaysinline }
attributes #2 = { alignstack=8 strictfp }
