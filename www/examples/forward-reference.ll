; Passes walk a value's uses in the order of its use-list, so that
; order can change the code they make. Here a reader would not
; rebuild it without help.

define i32 @sum(i32 %n) {
entry:
  br label %loop

exit:
  %last = mul i32 %next, 2
  ret i32 %last

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  store i32 %next, ptr @latest
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
}

define i32 @peek() {
entry:
  %seen = load i32, ptr @latest
  store i32 0, ptr @latest
  ret i32 %seen
}

@latest = global i32 0

;; at uselist start: Each new use goes on the front of its value's list.
;;   So the order depends on how the module was built, and a reader
;;   builds it its own way.
;; at uselist place @latest: `@latest` exists before any function in
;;   bitcode. In this text it comes last, so the parser first gave its
;;   uses to a placeholder.
;; at uselist predict @latest: `@latest` took those uses over one by
;;   one, which reversed them. The shuffle lets a reader restore that
;;   order.
;; at uselist predict @sum:%next: `%next` is used before its definition
;;   too. But there the reader also needs a placeholder, and so ends up
;;   with the same order.
;;   Now move the line of `@latest` to the top, and the
;;   shuffle goes away.
