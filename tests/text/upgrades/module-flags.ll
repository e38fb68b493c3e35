; Module flags, a section and an annotation in their old forms.
@category = global i8 0, section "__DATA, __objc_catlist, regular, no_dead_strip"

define void @kernel() {
  ret void
}

!nvvm.annotations = !{!7}
!llvm.module.flags = !{!0, !1, !2, !3, !4, !5, !6}
!0 = !{i32 7, !"PIC Level", i32 2}
!1 = !{i32 1, !"PIE Level", i32 2}
!2 = !{i32 1, !"sign-return-address-all", i32 0}
!3 = !{i32 1, !"Objective-C Image Info Version", i32 0}
!4 = !{i32 1, !"Objective-C Image Info Section", !"__DATA, __objc_imageinfo, regular"}
!5 = !{i32 4, !"Objective-C Garbage Collection", i32 83953408}
!6 = !{i32 1, !"amdgpu_code_object_version", i32 500}
!7 = !{ptr @kernel, !"kernel", i32 1}
