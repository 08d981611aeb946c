; 2812 bytes, 32697fa8a8c69e1d
; shader hash: df8f55a09f4ac196cd877d1e70a5c876
;
; Buffer Definitions:
;
;
; Resource Bindings:
;
; Name                                 Type  Format         Dim      ID      HLSL Bind  Count
; ------------------------------ ---------- ------- ----------- ------- -------------- ------
;
; code without its bindings: 75fc8421732498b4a5aa658fa3a09c51
target datalayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
target triple = "dxil-ms-dx"

%dx.types.NodeHandle = type { i8* }
%dx.types.NodeInfo = type { i32, i32 }
%dx.types.NodeRecordHandle = type { i8* }
%dx.types.NodeRecordInfo = type { i32, i32 }
%struct.Item = type { i32 }

; Function Attrs: nounwind
define void @split() #0 {
  %1 = call %dx.types.NodeHandle @dx.op.createNodeOutputHandle(i32 247, i32 0)  ; CreateNodeOutputHandle
  %2 = call %dx.types.NodeHandle @dx.op.annotateNodeHandle(i32 249, %dx.types.NodeHandle %1, %dx.types.NodeInfo { i32 22, i32 4 })  ; AnnotateNodeHandle
  %3 = call %dx.types.NodeHandle @dx.op.createNodeOutputHandle(i32 247, i32 1)  ; CreateNodeOutputHandle
  %4 = call %dx.types.NodeHandle @dx.op.annotateNodeHandle(i32 249, %dx.types.NodeHandle %3, %dx.types.NodeInfo { i32 26, i32 0 })  ; AnnotateNodeHandle
  %5 = call %dx.types.NodeHandle @dx.op.indexNodeHandle(i32 248, %dx.types.NodeHandle %2, i32 1)  ; IndexNodeHandle
  %6 = call %dx.types.NodeHandle @dx.op.annotateNodeHandle(i32 249, %dx.types.NodeHandle %5, %dx.types.NodeInfo { i32 22, i32 4 })  ; AnnotateNodeHandle
  %7 = call %dx.types.NodeRecordHandle @dx.op.allocateNodeOutputRecords(i32 238, %dx.types.NodeHandle %6, i32 1, i1 true)  ; AllocateNodeOutputRecords
  %8 = call %dx.types.NodeRecordHandle @dx.op.annotateNodeRecordHandle(i32 251, %dx.types.NodeRecordHandle %7, %dx.types.NodeRecordInfo { i32 38, i32 4 })  ; AnnotateNodeRecordHandle
  %9 = call %struct.Item addrspace(6)* @dx.op.getNodeRecordPtr.struct.Item(i32 239, %dx.types.NodeRecordHandle %8, i32 0)  ; GetNodeRecordPtr
  %10 = getelementptr inbounds %struct.Item, %struct.Item addrspace(6)* %9, i32 0, i32 0
  store i32 3, i32 addrspace(6)* %10, align 4
  call void @dx.op.outputComplete(i32 241, %dx.types.NodeRecordHandle %8)  ; OutputComplete
  %11 = call %dx.types.NodeHandle @dx.op.indexNodeHandle(i32 248, %dx.types.NodeHandle %4, i32 0)  ; IndexNodeHandle
  %12 = call %dx.types.NodeHandle @dx.op.annotateNodeHandle(i32 249, %dx.types.NodeHandle %11, %dx.types.NodeInfo { i32 26, i32 0 })  ; AnnotateNodeHandle
  call void @dx.op.incrementOutputCount(i32 240, %dx.types.NodeHandle %12, i32 1, i1 true)  ; IncrementOutputCount
  ret void
}

; Function Attrs: nounwind readnone
declare %dx.types.NodeHandle @dx.op.createNodeOutputHandle(i32, i32) #1

; Function Attrs: nounwind readnone
declare %dx.types.NodeHandle @dx.op.annotateNodeHandle(i32, %dx.types.NodeHandle, %dx.types.NodeInfo) #1

; Function Attrs: nounwind readnone
declare %dx.types.NodeHandle @dx.op.indexNodeHandle(i32, %dx.types.NodeHandle, i32) #1

; Function Attrs: nounwind
declare %dx.types.NodeRecordHandle @dx.op.allocateNodeOutputRecords(i32, %dx.types.NodeHandle, i32, i1) #0

; Function Attrs: nounwind readnone
declare %dx.types.NodeRecordHandle @dx.op.annotateNodeRecordHandle(i32, %dx.types.NodeRecordHandle, %dx.types.NodeRecordInfo) #1

; Function Attrs: nounwind readnone
declare %struct.Item addrspace(6)* @dx.op.getNodeRecordPtr.struct.Item(i32, %dx.types.NodeRecordHandle, i32) #1

; Function Attrs: nounwind
declare void @dx.op.outputComplete(i32, %dx.types.NodeRecordHandle) #0

; Function Attrs: nounwind
declare void @dx.op.incrementOutputCount(i32, %dx.types.NodeHandle, i32, i1) #0

attributes #0 = { nounwind }
attributes #1 = { nounwind readnone }

!llvm.ident = !{!0}
!dx.version = !{!1}
!dx.valver = !{!2}
!dx.shaderModel = !{!3}
!dx.entryPoints = !{!4, !5}

!0 = !{!"hlslc 0.1.0"}
!1 = !{i32 1, i32 8}
!2 = !{i32 1, i32 9}
!3 = !{!"lib", i32 6, i32 8}
!4 = !{null, !"", null, null, null}
!5 = !{void ()* @split, !"split", null, null, !6}
!6 = !{i32 8, i32 15, i32 13, i32 3, i32 15, !7, i32 16, i32 -1, i32 21, !8, i32 4, !14, i32 5, !15}
!7 = !{!"split", i32 0}
!8 = !{!9, !12}
!9 = !{i32 1, i32 22, i32 2, !10, i32 3, i32 1, i32 5, i32 2, i32 0, !11}
!10 = !{i32 0, i32 4, i32 2, i32 4}
!11 = !{!"items", i32 0}
!12 = !{i32 1, i32 26, i32 3, i32 1, i32 5, i32 2, i32 0, !13}
!13 = !{!"counts", i32 0}
!14 = !{i32 1, i32 1, i32 1}
!15 = !{i32 0}
