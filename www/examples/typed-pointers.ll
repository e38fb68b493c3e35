; IR as LLVM 3.9 wrote it: each pointer has a type of its own, and
; constants have use-lists like any other value.

%struct.Node = type { i32, %struct.Node* }

@head = global %struct.Node zeroinitializer
@first = global i32* getelementptr inbounds (%struct.Node, %struct.Node* @head, i32 0, i32 0)

define i32 @second(%struct.Node* %node) {
entry:
  %link = getelementptr inbounds %struct.Node, %struct.Node* %node, i32 0, i32 1
  %next = load %struct.Node*, %struct.Node** %link
  %field = bitcast %struct.Node* %next to i32*
  %value = load i32, i32* %field
  ret i32 %value
}

;; at ids start: LLVM 22 would read every pointer here as `ptr`. The 3.9
;;   profile keeps them apart.
;; at ids type %struct.Node*: `%struct.Node*` is numbered before the
;;   struct that it points to. Only a named struct may be referred to
;;   ahead, and that is what breaks the cycle.
;; at ids type i32**: `i32**` is never written in the module. A global
;;   is a pointer to what it holds.
;; at ids number @second:%field: `%field` only changes a pointer's type.
;;   Opaque pointers did away with such casts.
;; at ids end: The table has ten types. Switch the profile to LLVM 22 to
;;   see how few are left.
