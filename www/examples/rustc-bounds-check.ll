; From `rustc --crate-type lib --emit llvm-ir -C panic=abort`, on:
;
;     #![no_std]
;     #[unsafe(no_mangle)]
;     pub fn hex_digit(digits: &[u8; 16], n: usize) -> u8 {
;         digits[n % 16]
;     }

; ModuleID = 'table.5c5498aee57c583b-cgu.0'
source_filename = "table.5c5498aee57c583b-cgu.0"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@alloc_d02b588614292284bb01faac2b5c56b3 = private unnamed_addr constant [9 x i8] c"table.rs\00", align 1
@alloc_1ca20007c60ff89c361d8e939cda3603 = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_d02b588614292284bb01faac2b5c56b3, [16 x i8] c"\08\00\00\00\00\00\00\00\04\00\00\00\05\00\00\00" }>, align 8

; Function Attrs: nounwind nonlazybind uwtable
define i8 @hex_digit(ptr align 1 %digits, i64 %n) unnamed_addr #0 {
start:
  %_3 = urem i64 %n, 16
  %_5 = icmp ult i64 %_3, 16
  br i1 %_5, label %bb2, label %panic

bb2:                                              ; preds = %start
  %0 = getelementptr inbounds nuw i8, ptr %digits, i64 %_3
  %_0 = load i8, ptr %0, align 1
  ret i8 %_0

panic:                                            ; preds = %start
; call core::panicking::panic_bounds_check
  call void @_RNvNtCsgEmfK2I1SDS_4core9panicking18panic_bounds_check(i64 %_3, i64 16, ptr align 8 @alloc_1ca20007c60ff89c361d8e939cda3603) #2
  unreachable
}

; core::panicking::panic_bounds_check
; Function Attrs: cold minsize noinline noreturn nounwind nonlazybind optsize uwtable
declare void @_RNvNtCsgEmfK2I1SDS_4core9panicking18panic_bounds_check(i64, i64, ptr align 8) unnamed_addr #1

attributes #0 = { nounwind nonlazybind uwtable "probe-stack"="inline-asm" "target-cpu"="x86-64" }
attributes #1 = { cold minsize noinline noreturn nounwind nonlazybind optsize uwtable "probe-stack"="inline-asm" "target-cpu"="x86-64" }
attributes #2 = { noinline noreturn nounwind }

!llvm.module.flags = !{!0, !1}
!llvm.ident = !{!2}

!0 = !{i32 8, !"PIC Level", i32 2}
!1 = !{i32 2, !"RtLibUseGOT", i32 1}
!2 = !{!"rustc version 1.95.0 (59807616e 2026-04-14)"}

;; at sccp start: rustc checks every index, and leaves it to LLVM to
;;   remove the checks that cannot fail.
;; at sccp change @hex_digit:%_3: `%_3` has a range although `%n` could
;;   be anything: a remainder is less than its divisor.
;; at sccp change @hex_digit:%_5: `%_5` is the bounds check, and the
;;   range decides it.
;; at sccp end: `%panic` is dead. Change the divisor to 17, and it comes
;;   back.
