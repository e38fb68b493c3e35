; One of each instruction, with forward references, flags and names in each encoding.
source_filename = "instructions.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

%pair = type { i32, ptr }

declare i32 @personality(...)
declare i32 @printf(ptr, ...)
declare fastcc float @scale(float)
declare void @may_throw()

define i32 @arithmetic(i32 %a, i32 %"b c", float %"größe", <4 x i32> %v) {
entry:
  br label %late
early:
  %f = add nuw nsw i32 %sum, 1
  %g = trunc nsw i32 %sum to i8
  %h = icmp samesign ult i32 %sum, %f
  ret i32 %f
late:
  %sum = add i32 %a, %"b c"
  %q = sdiv exact i32 %sum, -7
  %o = or disjoint i32 %q, 8
  %z = zext nneg i32 %o to i128
  %w = mul i128 %z, 170141183460469231731687303715884105727
  %n = fneg nnan float %"größe"
  %r = frem fast float %n, 2.5
  %c = fcmp ninf oeq float %r, %n
  %s = select nsz i1 %c, float %r, float %n
  %t = tail call arcp fastcc float @scale(float noundef %s)
  %e = extractelement <4 x i32> %v, i64 1
  %i = insertelement <4 x i32> %v, i32 %e, i32 0
  %m = shufflevector <4 x i32> %i, <4 x i32> splat (i32 3), <2 x i32> <i32 7, i32 poison>
  %p = insertvalue %pair undef, i32 %e, 0
  %x = extractvalue %pair %p, 0
  %fr = freeze i32 %x
  switch i32 %fr, label %early [ i32 0, label %"loop head"
                                 i32 9, label %early ]
"loop head":
  %k = phi i32 [ 0, %late ], [ %next, %"loop head" ]
  %next = add i32 %k, 1
  br i1 %c, label %"loop head", label %early
}

define void @memory(ptr %p, i32 %n) {
  %a = alloca %pair, i32 %n, align 4294967296
  %b = alloca inalloca i8, addrspace(5)
  %f = getelementptr inbounds nuw %pair, ptr %a, i64 0, i32 1
  store volatile ptr %p, ptr %f, align 8, !nontemporal !0
  %l = load i32, ptr %p, align 4, !range !1, !custom !0
  %al = load atomic i32, ptr %p syncscope("agent") acquire, align 4
  store atomic i32 %al, ptr %p syncscope("singlethread") release, align 4
  %c = cmpxchg weak volatile ptr %p, i32 %l, i32 %al acq_rel monotonic, align 8
  %r = atomicrmw umax ptr %p, i32 3 seq_cst
  fence acquire
  %v = va_arg ptr %p, double
  %u = call i32 (ptr, ...) @printf(ptr %p, double %v, i32 %r) [ "deopt"(i32 %l), "mine"() ]
  callbr void asm sideeffect "jmp ${0:l}", "!i"() to label %1 [label %out]
1:
  indirectbr ptr blockaddress(@memory, %out), [label %out]
out:
  ret void
}

define ptr @address() {
  ret ptr blockaddress(@memory, %out)
}

define void @landing() personality ptr @personality {
  invoke void @may_throw() to label %ok unwind label %pad
ok:
  unreachable
pad:
  %e = landingpad { ptr, i32 } cleanup catch ptr null filter [1 x ptr] [ptr @printf]
  resume { ptr, i32 } %e
}

define void @funclets() personality ptr @personality {
  invoke void @may_throw() to label %done unwind label %dispatch
dispatch:
  %cs = catchswitch within none [label %handler] unwind label %cleanup
handler:
  %cp = catchpad within %cs [ptr null, i32 64]
  call void @may_throw() [ "funclet"(token %cp) ]
  catchret from %cp to label %done
cleanup:
  %cl = cleanuppad within none []
  cleanupret from %cl unwind to caller
done:
  ret void
}

!0 = !{i32 1}
!1 = !{i32 0, i32 10}
