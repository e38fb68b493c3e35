; Every instruction, with each of its flags and options.
%pair = type { i32, [2 x float] }

declare i32 @callee(i32)
declare i32 @variadic(ptr, ...)
declare void @sink()

define i32 @arithmetic(i32 %a, i32 %b, float %x, <2 x double> %v) {
  %add = add nuw nsw i32 %a, %b
  %sub = sub nsw i32 %add, -1
  %mul = mul nuw i32 %sub, 3
  %udiv = udiv exact i32 %mul, %b
  %sdiv = sdiv i32 %udiv, %b
  %urem = urem i32 %sdiv, 7
  %srem = srem i32 %urem, 7
  %shl = shl nsw nuw i32 %srem, 1
  %lshr = lshr exact i32 %shl, 1
  %ashr = ashr exact i32 %lshr, 1
  %and = and i32 %ashr, 255
  %or = or disjoint i32 %and, 256
  %xor = xor i32 %or, u0xFF
  %neg = fneg nnan float %x
  %fadd = fadd fast float %neg, 1.5
  %fsub = fsub afn contract arcp nsz ninf nnan reassoc float %fadd, 0x3FB99999A0000000
  %fmul = fmul nsz arcp <2 x double> %v, <double 0.7, double 1.0e+100>
  %fdiv = fdiv <2 x double> %fmul, splat (double 2.0)
  %frem = frem contract float %fsub, 0x7FF8000000000000
  %less = icmp samesign ult i32 %xor, %a
  %unordered = fcmp ninf uno float %frem, -0.0
  %choice = select nnan i1 %unordered, float %x, float %frem
  %frozen = freeze i32 %xor
  ret i32 %frozen
}

define void @casts(i64 %i, double %d, ptr %p) {
  %1 = trunc nuw nsw i64 %i to i8
  %2 = zext nneg i8 %1 to i128
  %3 = sext i8 %1 to i17
  %4 = fptrunc fast double %d to half
  %5 = fpext double %d to fp128
  %6 = fptoui double %d to i1
  %7 = fptosi double %d to i32
  %8 = uitofp nneg i64 %i to bfloat
  %9 = sitofp i64 %i to x86_fp80
  %10 = ptrtoint ptr %p to i32
  %11 = ptrtoaddr ptr %p to i64
  %12 = inttoptr i64 %i to ptr addrspace(3)
  %13 = bitcast i64 %i to <2 x float>
  %14 = addrspacecast ptr %p to ptr addrspace(1)
  ret void
}

define void @memory(ptr %p, i64 %n, <2 x ptr> %pointers) {
  %one = alloca i32
  %many = alloca %pair, i64 %n, align 32
  %wide_one = alloca i8, i64 1
  %far = alloca inalloca i8, addrspace(5)
  %error = alloca swifterror ptr
  %plain = load i64, ptr %p, !noundef !0, !custom !0, !range !1
  %shared = load atomic volatile i32, ptr %p syncscope("agent") acquire, align 4
  store volatile i64 %plain, ptr %p, align 1, !nontemporal !2
  store atomic i32 %shared, ptr %p syncscope("singlethread") release, align 4
  fence seq_cst
  fence syncscope("work group") acq_rel
  %swapped = cmpxchg weak volatile ptr %p, i32 0, i32 1 acq_rel monotonic
  %old = atomicrmw volatile uinc_wrap ptr %p, i16 9 monotonic
  %sum = atomicrmw fmaximum ptr %p, float 1.0 seq_cst, align 16
  %field = getelementptr inbounds nuw %pair, ptr %p, i64 1, i32 1, i64 %n
  %lanes = getelementptr nusw i8, <2 x ptr> %pointers, <2 x i64> <i64 1, i64 2>
  %self = getelementptr i8, ptr %p
  %argument = va_arg ptr %p, double
  ret void
}

define %pair @aggregates(%pair %p, <4 x i32> %v, <vscale x 2 x i8> %s) {
  %float = extractvalue %pair %p, 1, 0
  %new = insertvalue %pair %p, float %float, 1, 1
  %lane = extractelement <4 x i32> %v, i8 3
  %set = insertelement <4 x i32> %v, i32 %lane, i32 0
  %mixed = shufflevector <4 x i32> %v, <4 x i32> %set, <3 x i32> <i32 7, i32 undef, i32 0>
  %ones = shufflevector <4 x i32> %v, <4 x i32> poison, <2 x i32> <i32 1, i32 1>
  %none = shufflevector <4 x i32> %v, <4 x i32> poison, <2 x i32> undef
  %first = shufflevector <vscale x 2 x i8> %s, <vscale x 2 x i8> %s, <vscale x 4 x i32> zeroinitializer
  ret %pair %new
}

define i32 @calls(ptr %f, ...) {
  %a = tail call fastcc noundef range(i32 0, 10) i32 @callee(i32 signext 1) nounwind "key"="value"
  %b = notail call i32 (ptr, ...) @variadic(ptr null, double 1.0, i32 %a) [ "deopt"(i32 %a, ptr %f), "empty"() ]
  %c = call nnan float %f()
  call cc 77 void %f()
  call addrspace(2) void null()
  call void asm sideeffect alignstack inteldialect unwind "nop\0A", "~{memory}"()
  %d = musttail call i32 (ptr, ...) @variadic(ptr %f, ...)
  ret i32 %d
}

define i8 @control(i8 %x, i1 %c, ptr %target) {
  switch i8 %x, label %1 [ i8 0, label %"needs quotes" i8 -1, label %"needs quotes" ]
1:
  br i1 %c, label %a_label_that_is_long_enough_to_pass_the_comment_column, label %1
a_label_that_is_long_enough_to_pass_the_comment_column:
  indirectbr ptr %target, [label %jump, label %1]
jump:
  callbr void asm "", "!i"() to label %"needs quotes" [label %dead_end]
"needs quotes":
  %merged = phi i8 [ 1, %0 ], [ 1, %0 ], [ %x, %jump ]
  ret i8 %merged
dead_end:
  switch i8 %x, label %1 []
orphan:
  unreachable
}

define i32 @landing_pads() personality ptr @variadic {
  %result = invoke coldcc i32 @callee(i32 1) cold to label %done unwind label %pad
done:
  ret i32 %result
pad:
  %exception = landingpad { ptr, i32 } cleanup catch ptr @sink filter [1 x ptr] [ptr null]
  resume { ptr, i32 } %exception
}

define void @funclets() personality ptr @variadic {
  invoke void @sink() to label %done unwind label %dispatch
dispatch:
  %switch = catchswitch within none [label %handler] unwind label %clean
handler:
  %catch = catchpad within %switch [ptr null, i32 64]
  call void @sink() [ "funclet"(token %catch) ]
  catchret from %catch to label %done
clean:
  %cleanup = cleanuppad within none []
  cleanupret from %cleanup unwind label %last
last:
  %again = cleanuppad within none [i1 true]
  cleanupret from %again unwind to caller
done:
  ret void
}

define ptr addrspace(1) @collected(ptr addrspace(1) %object) gc "statepoint-example" {
  %token = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0,
      ptr elementtype(void ()) @sink, i32 0, i32 0, i32 0, i32 0) [ "gc-live"(ptr addrspace(1) %object) ]
  %moved = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %token, i32 0, i32 0)
  ret ptr addrspace(1) %moved
}

define void @commented(ptr addrspace(6) %tensor, ptr addrspace(1) %map) {
  call void @llvm.nvvm.tcgen05.mma.tensor(ptr addrspace(6) %tensor, ptr addrspace(6) %tensor, i64 0, i32 0, i1 true,
      i32 2, i32 1, i32 1)
  call void @llvm.nvvm.tensormap.replace.swizzle.mode(ptr addrspace(1) %map, i32 4)
  ret void
}

!0 = !{}
!1 = !{i64 0, i64 10}
!2 = !{i32 1}
