; A branch tells each of its successors something about the value
; it tested.

define i1 @classify(i8 %x) {
entry:
  %digit = icmp ult i8 %x, 10
  br i1 %digit, label %small, label %large

small:
  %moved = add i8 %x, 120
  %zero = icmp eq i8 %moved, 0
  ret i1 %zero

large:
  %five = icmp eq i8 %x, 5
  ret i1 %five
}

;; at sccp start: Nothing is known about `%x`, and yet both returns will
;;   fold.
;; at sccp narrow @classify:%x 1: `%x` gets a state of its own in each
;;   branch. LLVM makes a temporary copy of the value to hold it.
;; at sccp narrow @classify:%x 2: `%x` is anything but 0 to 9 here. That
;;   is one range too: it starts at 10 and wraps round to end at -1.
;; ask sccp change @classify:%moved: `%x` is 0 to 9 here, and 120 is
;;   added. The largest signed `i8` is 127. Is the sum still a range?
;; at sccp change @classify:%moved: `%moved` runs from 120 to 129, past
;;   the largest signed `i8`. Select it, and switch between signed and
;;   unsigned: the same range is two pieces or one.
;; at sccp end: Both branches return false, so the whole function does.
