; ModuleID = '<stdin>'
source_filename = "<stdin>"
target datalayout = "e-ve-i16:16:32-v256:64"

define void @f(ptr %p) {
  %a = alloca <2 x i32>, align 4
  %b = alloca <4 x i32>, align 4
  %c = alloca <3 x i16>, align 4
  %d = alloca <8 x i32>, align 8
  %e = alloca <4 x i1>, align 1
  %l = load <3 x i16>, ptr %p, align 2
  %m = load <2 x ptr>, ptr %p, align 8
  %n = load <vscale x 2 x float>, ptr %p, align 4
  ret void
}
