; Intrinsics as older versions declared them, among typed pointers.
%result = type { i32, i1 }
%0 = type { i8 }

declare void @llvm.lifetime.start.p0i8(i64, i8* nocapture)
declare void @llvm.lifetime.end.p0(i64, ptr)
declare void @llvm.memcpy.p0i8.p0i8.i64(i8*, i8*, i64, i32, i1)
declare void @llvm.memset.p0i8.i32(i8*, i8, i32, i1) argmemonly nounwind
declare i32 @llvm.ctlz.i32(i32)
declare i64 @llvm.objectsize.i64.p0i8(i8*, i1)
declare void @llvm.var.annotation(i8*, i8*, i8*, i32)
declare i8* @llvm.stacksave()
declare float @llvm.powi.f32(float, i32)
declare i32 @llvm.flt.rounds()
declare i1 @llvm.coro.end(i8*, i1)
declare i8* @llvm.aarch64.thread.pointer()
declare %result @llvm.sadd.with.overflow.i32(i32, i32)
declare %0 @llvm.umul.with.overflow.i32(i32, i32)
declare %0 @llvm.ssa.copy.s_s.7(%0)
declare <4 x i32> @llvm.masked.load.v4i32.p0(ptr, i32, <4 x i1>, <4 x i32>)
declare void @llvm.masked.scatter.v4i32.v4p0(<4 x i32>, <4 x ptr>, i32, <4 x i1>)
declare <4 x i32> @llvm.experimental.vector.splice.v4i32(<4 x i32>, <4 x i32>, i32)
declare i32 @llvm.experimental.vector.reduce.smax.i32.v4i32(<4 x i32>)
declare <16 x i8> @llvm.x86.ssse3.pshuf.b.128(<16 x i8>, <16 x i8>)
declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()

define i32 @scalars(i8* %p) {
  %slot = alloca [2 x i32]
  %bytes = bitcast [2 x i32]* %slot to i8*
  call void @llvm.lifetime.start.p0i8(i64 8, i8* nonnull %bytes)
  call void @llvm.lifetime.start.p0i8(i64 8, i8* %p)
  tail call void @llvm.memcpy.p0i8.p0i8.i64(i8* nonnull %p, i8* %bytes, i64 8, i32 4, i1 false), !tbaa !0
  call void @llvm.memset.p0i8.i32(i8* %p, i8 0, i32 1, i1 true), !tbaa !1
  %zeros = tail call i32 @llvm.ctlz.i32(i32 1)
  %size = call i64 @llvm.objectsize.i64.p0i8(i8* %p, i1 true)
  call void @llvm.var.annotation(i8* %p, i8* %p, i8* %p, i32 1)
  %stack = call i8* @llvm.stacksave()
  %power = call float @llvm.powi.f32(float 2.0, i32 %zeros)
  %mode = call i32 @llvm.flt.rounds()
  call i1 @llvm.coro.end(i8* %p, i1 false)
  %thread = call i8* @llvm.aarch64.thread.pointer()
  %checked = call %result @llvm.sadd.with.overflow.i32(i32 %zeros, i32 %mode)
  %sum = extractvalue %result %checked, 0
  %copy = call %0 @llvm.ssa.copy.s_s.7(%0 zeroinitializer)
  call void @llvm.lifetime.end.p0(i64 8, ptr %slot)
  %value = load i32, i32* null, !tbaa !0
  ret i32 %sum
}

define i32 @vectors(ptr %p, <4 x ptr> %pointers, <4 x i1> %mask) {
  %loaded = tail call <4 x i32> @llvm.masked.load.v4i32.p0(ptr %p, i32 8, <4 x i1> %mask, <4 x i32> undef), !note !2
  call void @llvm.masked.scatter.v4i32.v4p0(<4 x i32> %loaded, <4 x ptr> %pointers, i32 0, <4 x i1> %mask)
  %right = call <4 x i32> @llvm.experimental.vector.splice.v4i32(<4 x i32> %loaded, <4 x i32> %loaded, i32 -1)
  %left = call <4 x i32> @llvm.experimental.vector.splice.v4i32(<4 x i32> %right, <4 x i32> %loaded, i32 2)
  %max = call i32 @llvm.experimental.vector.reduce.smax.i32.v4i32(<4 x i32> %left)
  ret i32 %max
}

define i64 @undeclared(i32 %x, i64 %y) {
  %narrow = call i32 @llvm.smax(i32 %x, i32 0)
  %wide = call i64 @llvm.smax(i64 %y, i64 0)
  %zeros = call i64 @llvm.cttz.i64(i64 %wide)
  ret i64 %zeros
}

!0 = !{!"int", !2}
!1 = !{!"constant", !2, i64 1}
!2 = !{!"root"}
