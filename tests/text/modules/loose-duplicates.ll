; Nodes that are one though their fields differ, and their like that are not.
!all = !{!9, !8, !1, !2, !3, !4, !5, !6, !7, !10, !11}

!0 = distinct !DICompositeType(tag: DW_TAG_class_type, name: "C", identifier: "_ZTS1C")
!1 = !DIDerivedType(tag: DW_TAG_member, name: "m", scope: !0, baseType: null, line: 1)
!2 = !DIDerivedType(tag: DW_TAG_member, name: "m", scope: !0, baseType: null, line: 2)
!3 = !DIDerivedType(tag: DW_TAG_typedef, name: "m", scope: !0, baseType: null, line: 3)
!4 = !DISubprogram(linkageName: "f", scope: !0, scopeLine: 4, spFlags: 0)
!5 = !DISubprogram(linkageName: "f", scope: !0, scopeLine: 5, spFlags: 0)
!6 = !DISubprogram(linkageName: "f", scope: !0, scopeLine: 6, spFlags: 0, templateParams: !{})
!7 = !DISubrange(count: i8 3)
!8 = !DISubrange(count: 3)
!9 = !DISubrange(count: 3, lowerBound: 1)
!10 = !{!1}
!11 = !{!2}
