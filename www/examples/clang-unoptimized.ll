; From `clang -S -emit-llvm -fno-discard-value-names`, on:
;
;     int seconds_per_day(void) {
;       int hours = 24;
;       int minutes = hours * 60;
;       return minutes * 60;
;     }

; ModuleID = 'seconds.c'
source_filename = "seconds.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

; Function Attrs: noinline nounwind optnone uwtable
define dso_local i32 @seconds_per_day() #0 {
entry:
  %hours = alloca i32, align 4
  %minutes = alloca i32, align 4
  store i32 24, ptr %hours, align 4
  %0 = load i32, ptr %hours, align 4
  %mul = mul nsw i32 %0, 60
  store i32 %mul, ptr %minutes, align 4
  %1 = load i32, ptr %minutes, align 4
  %mul1 = mul nsw i32 %1, 60
  ret i32 %mul1
}

attributes #0 = { noinline nounwind optnone uwtable "frame-pointer"="all" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }

!llvm.module.flags = !{!0, !1, !2, !3, !4}
!llvm.ident = !{!5}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 8, !"PIC Level", i32 2}
!2 = !{i32 7, !"PIE Level", i32 2}
!3 = !{i32 7, !"uwtable", i32 2}
!4 = !{i32 7, !"frame-pointer", i32 2}
!5 = !{!"Debian clang version 22.1.8 (1~deb12u1)"}

;; at sccp start: The C function plainly returns 86400. Without
;;   optimization, clang keeps each variable in memory.
;; at sccp change @seconds_per_day:%0: `%0` is loaded right after 24 was
;;   stored there, but SCCP does not follow values through stack slots.
;; at sccp end: Nothing folded. In LLVM's pipeline the slots are
;;   promoted to registers first; the button in the notice does
;;   that.
