; ModuleID = '<stdin>'
source_filename = "functions"

module asm
    "plain"
module asm(target_features: "+sve", target_cpu: "generic")
    "first"
    "second"
    "third"
    "joined"

@defined = global i8 0
@numbered = global i8 0, !guid !0
@declared = external global i8
@"\01raw" = external global i8
@llvm.used = appending global [1 x ptr] [ptr @local], section "llvm.metadata"

@public = alias i8, ptr @defined
@local = internal alias i8, ptr @defined

; Function Attrs: flatten noipa nooutline denormal_fpenv(preservesign|ieee, float: dynamic) memory(read, target_mem: write)
define float @all(ptr dead_on_return %p, ptr dead_on_return(4) %q, i32 %n, i1 %c) #0 align 4 prefalign(16) {
entry:
  %signed = sitofp nnan i32 %n to float
  %unsigned = uitofp fast nneg i32 %n to float
  %each = atomicrmw volatile elementwise add ptr %p, <2 x i32> zeroinitializer monotonic, align 8
  %most = atomicrmw fmaximumnum ptr %q, float 1.000000e+00 monotonic, align 4
  %odd = call i1 @llvm.is.fpclass.f32(float %signed, /* (nan inf) */ i32 519)
  %packed = call i32 @llvm.pext.i32(i32 %n, i32 12)
  call void @llvm.assume(i1 true) [ "nonnull"(ptr %p), "align"(ptr %q, i64 8) ]
  br i1 %c, label %twice, label %twice, !prof !1

again:                                            ; preds = %twice, %again
  br i1 %odd, label %twice, label %again

twice:                                            ; preds = %again, %entry, %entry
  br i1 %c, label %again, label %done

done:                                             ; preds = %twice
  ret float %unsigned
}

; Function Attrs: denormal_fpenv(float: preservesign) memory(target_mem: read)
declare void @only_float() #1

; Function Attrs: denormal_fpenv(ieee) memory(readwrite, target_mem0: read)
declare void @one_location() #2

declare void @references(target("wasm.externref"), target("wasm.funcref"))

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: write)
declare void @llvm.assume(i1 noundef) #3

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare i1 @llvm.is.fpclass.f32(float, i32 immarg) #4

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare i32 @llvm.pext.i32(i32, i32) #4

attributes #0 = { flatten noipa nooutline denormal_fpenv(preservesign|ieee, float: dynamic) memory(read, target_mem: write) }
attributes #1 = { denormal_fpenv(float: preservesign) memory(target_mem: read) }
attributes #2 = { denormal_fpenv(ieee) memory(readwrite, target_mem0: read) }
attributes #3 = { nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: write) }
attributes #4 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }

!0 = !{i64 77}
!1 = !{!"branch_weights", i32 1, i32 2}
