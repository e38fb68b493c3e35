; The attributes, properties, flags and intrinsics of LLVM 23, and the GUID of each kind of global.
source_filename = "functions"

module asm "plain"
module asm(target_features: "+sve", target_cpu: "generic")
  "first"
  "second\0Athird"
module asm(target_cpu: "generic", target_features: "+sve") "joined"

@defined = global i8 0
@numbered = global i8 0, !guid !0
@declared = external global i8
@"\01raw" = external global i8
@public = alias i8, ptr @defined
@local = internal alias i8, ptr @defined
@llvm.used = appending global [1 x ptr] [ptr @local], section "llvm.metadata"

define float @all(ptr dead_on_return %p, ptr dead_on_return(4) %q, i32 %n, i1 %c) flatten noipa nooutline
    denormal_fpenv(preservesign|ieee, float: dynamic) memory(read, target_mem: write) align 4 prefalign(16) {
entry:
  %signed = sitofp nnan i32 %n to float
  %unsigned = uitofp fast nneg i32 %n to float
  %each = atomicrmw volatile elementwise add ptr %p, <2 x i32> zeroinitializer monotonic
  %most = atomicrmw fmaximumnum ptr %q, float 1.0 monotonic
  %odd = call i1 @llvm.is.fpclass.f32(float %signed, i32 519)
  %packed = call i32 @llvm.pext.i32(i32 %n, i32 12)
  call void @llvm.assume(i1 true) ["nonnull"(ptr %p), "align"(ptr %q, i64 8)]
  br i1 %c, label %twice, label %twice, !prof !1
again:
  br i1 %odd, label %twice, label %again
twice:
  br i1 %c, label %again, label %done
done:
  ret float %unsigned
}

declare void @only_float() denormal_fpenv(float: preservesign) memory(target_mem0: read, target_mem1: read)
declare void @one_location() denormal_fpenv(ieee) memory(readwrite, target_mem0: read)
declare void @references(target("wasm.externref"), target("wasm.funcref"))

!0 = !{i64 77}
!1 = !{!"branch_weights", i32 1, i32 2}
