; Each kind of type, constant, global value and attribute, for a target that wants the wrapper header.
source_filename = "a file with spaces.c"
target datalayout = "e-m:o-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-n32:64-S128-Fn32"
target triple = "arm64-apple-macosx14.0.0"

module asm "; naïve"

%opaque = type opaque
%"packed struct" = type <{ i8, i64 }>
%0 = type { [2 x half], <2 x bfloat> }

@plain = global i32 -2147483648
@word = private unnamed_addr constant [5 x i8] c"word\00", align 1
@ascii = constant [4 x i8] c"a b\00", section "text"
@bytes = constant [3 x i8] c"\FF\00\01"
@numbers = internal thread_local(initialexec) global [2 x i64] [i64 -9223372036854775808, i64 1]
@floats = hidden global { x86_fp80, fp128, ppc_fp128, double } { x86_fp80 0xK4000C000000000000001, fp128 0xL00000000000000014000000000000000, ppc_fp128 0xM3FF00000000000000000000000000001, double -0.0 }
@0 = global %0 { [2 x half] [half 0xH3C00, half 0xH0000], <2 x bfloat> poison }
@packed = weak_odr global %"packed struct" zeroinitializer, partition "part", code_model "large", !note !0 #0
@outside = external addrspace(3) externally_initialized global %opaque, no_sanitize_address
@group = linkonce_odr global ptr getelementptr inbounds inrange(-8, 8) ([2 x i64], ptr @plain, i64 0, i64 1)
@difference = global i32 trunc (i64 sub nsw (i64 ptrtoint (ptr @word to i64), i64 ptrtoint (ptr @plain to i64)) to i32)
@wrapped = global [3 x ptr] [ptr dso_local_equivalent @first, ptr no_cfi @first, ptr ptrauth (ptr @first, i32 1, i64 2)]
@cast = global ptr addrspacecast (ptr addrspace(3) @outside to ptr)

@other = weak protected alias i32, ptr @plain

declare !note !0 range(i128 -1, 18446744073709551617) i128 @attributes(ptr byval(%"packed struct") align 16, ptr captures(address) initializes((0, 4), (8, 12)), float nofpclass(nan), target("handle", i8, 3), <vscale x 2 x i64>) memory(argmem: read) uwtable "key"="välue" "flag"

define preserve_mostcc ptr @first() section "code" align 32 gc "shadow-stack" prefix i32 1 prologue i8 2 {
  ret ptr @group
}

attributes #0 = { "tag"="global" }

!names = !{!0, !1, !2}
!0 = !{!"note", null, ptr @plain}
!1 = distinct !{!1, !2}
!2 = !GenericDINode(tag: DW_TAG_entry_point, header: "header", operands: {!0, null})
