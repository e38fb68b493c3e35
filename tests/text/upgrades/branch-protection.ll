; Arm's branch protection, from the module's flags to each function.
target datalayout = "e-m:e-i64:64-n32:64-S128"
target triple = "aarch64-unknown-linux-gnu"

declare void @declared()

define void @plain() {
  ret void
}

define void @own() "branch-target-enforcement"="false" "guarded-control-stack"="true" "sign-return-address"="none" {
  ret void
}

define <2 x i32> @pairwise(<2 x i32> %ints, <2 x float> %floats) {
  %float_sums = call <2 x float> @llvm.aarch64.neon.addp.v2f32(<2 x float> %floats, <2 x float> %floats)
  %int_sums = call <2 x i32> @llvm.aarch64.neon.addp.v2i32(<2 x i32> %ints, <2 x i32> %ints)
  ret <2 x i32> %int_sums
}

declare <2 x float> @llvm.aarch64.neon.addp.v2f32(<2 x float>, <2 x float>)
declare <2 x i32> @llvm.aarch64.neon.addp.v2i32(<2 x i32>, <2 x i32>)

!llvm.module.flags = !{!0, !1, !2, !3}
!0 = !{i32 1, !"branch-target-enforcement", i32 1}
!1 = !{i32 8, !"sign-return-address", i32 1}
!2 = !{i32 8, !"sign-return-address-all", i32 0}
!3 = !{i32 8, !"sign-return-address-with-bkey", i32 1}
