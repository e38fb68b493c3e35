; With `ve`, a vector of a size that is not listed is aligned like its element.
target datalayout = "e-ve-i16:16:32-v256:64"
define void @f(ptr %p) {
  %a = alloca <2 x i32>
  %b = alloca <4 x i32>
  %c = alloca <3 x i16>
  %d = alloca <8 x i32>
  %e = alloca <4 x i1>
  %l = load <3 x i16>, ptr %p
  %m = load <2 x ptr>, ptr %p
  %n = load <vscale x 2 x float>, ptr %p
  ret void
}
