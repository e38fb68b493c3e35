; The step that loses the knowledge is named, with the tighter result. The comments are as in `final-states.ll`.

@steps = internal constant [4 x i16] [i16 10, i16 20, i16 30, i16 40]

; why @mask %high loose-rule: %cleared is always in [-2147483648, 100), but LLVM's range for and is wider | With that, %high would be false
define i1 @mask(i32 %x) {
entry:
  %small = icmp slt i32 %x, 100
  br i1 %small, label %then, label %else
then:
  %cleared = and i32 %x, -9
  %high = icmp eq i32 %cleared, 1024
  ret i1 %high
else:
  ret i1 true
}

; why @flag %copy no-rule: %copy is always 1; but SCCP takes no fact from a trunc without nuw | Put nuw on %on
define i32 @flag(i8 range(i8 0, 2) %bit) {
entry:
  %on = trunc i8 %bit to i1
  br i1 %on, label %set, label %clear
set:
  %copy = zext i8 %bit to i32
  ret i32 %copy
clear:
  ret i32 5
}

; why @shared %next argument: %next is always in [4, 6) | cases of a switch that share their target
define i32 @shared(i32 %kind) {
entry:
  switch i32 %kind, label %other [ i32 3, label %known
                                   i32 4, label %known ]
known:
  %next = add i32 %kind, 1
  ret i32 %next
other:
  ret i32 0
}

; why @lookup %step argument: its address %place (overdefined) is not known | %index (in [0, 4)) is not constant | %step is always in [10, 41)
; why @lookup %huge no-rule: like every element of @steps | With that, %huge would be false
define i1 @lookup(i64 %n) {
  %index = urem i64 %n, 4
  %place = getelementptr inbounds i16, ptr @steps, i64 %index
  %step = load i16, ptr %place
  %huge = icmp ugt i16 %step, 100
  ret i1 %huge
}

; why @laws %zero no-rule: %zero is always 0, as both operands are one value, but SCCP has no such rule | !any value
; why @laws %natural no-rule: %natural is always true, whatever the operands are | !either way
; why @laws %odd no-rule: Known bits show that %odd is always 0
; why @laws %open argument: !Lost here
define void @laws(i64 %v) {
  %zero = sub i64 %v, %v
  %natural = icmp uge i64 %v, 0
  %even = mul i64 %v, 6
  %odd = and i64 %even, 1
  %open = icmp ugt i64 %v, 0
  ret void
}
