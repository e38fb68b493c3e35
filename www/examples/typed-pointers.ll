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
