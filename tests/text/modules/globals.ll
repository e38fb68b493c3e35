; Every kind of type, constant and global, with each of their options.
source_filename = "a \22quoted\22 name.c"
target datalayout = "e-p:64:64-i64:64"
target triple = "x86_64-unknown-linux-gnu"
module asm "first"
module asm "\09second\0Athird"

%0 = type { %1, i8 }
%1 = type <{}>
%unused = type { i1 }
%hidden = type opaque
%"with space" = type <{ i8, %inner }>
%inner = type { [0 x <2 x ptr addrspace(1)>] }
%in_metadata = type { i16 }
%in_attribute = type { double }

$shared = comdat any
$"other name" = comdat nodeduplicate
$own = comdat largest
$never_used = comdat samesize

@0 = private unnamed_addr constant [6 x i8] c"a\\b\22\FF\00", align 1
@1 = internal global %0 zeroinitializer
@own = linkonce_odr hidden local_unnamed_addr global i1 true, comdat
@"1st" = weak protected thread_local(initialexec) addrspace(2) global i128 -170141183460469231731687303715884105728
@a$b = weak_odr dllexport thread_local global %"with space" undef, section "s", partition "p", comdat($"other name")
@outside = external dso_local externally_initialized global %hidden, code_model "large", align 4096, !note !0 #0
@maybe = extern_weak hidden global i8
@zeroed = common global [4000000000 x i8] zeroinitializer, no_sanitize_address, no_sanitize_hwaddress
@tagged = available_externally global i8 poison, sanitize_memtag, sanitize_address_dyninit
@list = appending global [2 x ptr] [ptr @0, ptr null]

@numbers = global { [2 x i16], [2 x i7], [2 x half], <2 x i8>, <2 x i1>, <2 x i1>, <2 x ptr> } {
  [2 x i16] [i16 -1, i16 65535], [2 x i7] [i7 1, i7 1], [2 x half] [half 1.0, half 0xH7E00], <2 x i8> <i8 3, i8 3>,
  <2 x i1> <i1 true, i1 true>, <2 x i1> <i1 true, i1 undef>, <2 x ptr> <ptr @0, ptr @0> }
@floats = global <{ float, double, double, double, bfloat, x86_fp80, fp128, ppc_fp128 }> <{
  float 0x7FF4000000000000, double 1.234567, double 1.0e-320, double 0xFFF0000000000000, bfloat 0xR3F80,
  x86_fp80 0xK4000C000000000000000, fp128 0xL00000000000000014000000000000000,
  ppc_fp128 0xM3FF00000000000000000000000000001 }>
@offset = global ptr getelementptr inbounds nuw inrange(-8, 16) ([6 x i8], ptr @0, i64 0, i64 2)
@distance = global i32 trunc (i64 sub nsw (i64 ptrtoint (ptr @0 to i64), i64 ptrtoint (ptr @1 to i64)) to i32)
@cast = global ptr addrspace(4) addrspacecast (ptr inttoptr (i64 8 to ptr) to ptr addrspace(4))
@wrapped = global [3 x ptr] [ptr dso_local_equivalent @resolver, ptr no_cfi @resolver, ptr blockaddress(@2, %3)]
@signed = global [2 x ptr] [ptr ptrauth (ptr @0, i32 0), ptr ptrauth (ptr @0, i32 1, i64 0, ptr @1)]
@handle = global target("spirv.Queue", float, 1, 2) zeroinitializer

@same = internal unnamed_addr alias i8, ptr @0
@inside = weak hidden alias i8, ptr getelementptr (i8, ptr @0, i64 1), partition "q"
@chosen = dso_local ifunc void (), ptr @resolver

define internal ptr @resolver() unnamed_addr #1 section "text" comdat($shared) align 16 gc "shadow-stack"
    prefix i32 1 prologue i8 2 personality ptr @declared !note !1 {
  ret ptr null
}

define <vscale x 2 x i32> @2(i32, i32 %named, i32) addrspace(0) {
  br label %3
3:
  ret <vscale x 2 x i32> splat (i32 5)
}

declare !note !0 extern_weak x86_stdcallcc void @declared(ptr byval(%in_attribute) %dropped, ...)
declare dllimport riscv_vls_cc(256) void @vector_length()
declare avr_intrcc void @interrupt()
declare void @llvm.not.known()

attributes #0 = { "bss-section"="b" }
attributes #1 = { noinline }

!named = !{!0, !2}
!\30odd\20name = !{}
!0 = !{!"text\0A", null, i32 1, ptr @0, !{!{}}}
!1 = distinct !{!1}
!2 = !{%in_metadata { i16 1 }, !2}
