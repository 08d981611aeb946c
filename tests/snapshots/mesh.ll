; 2416 bytes, a2202a311d540ee7
;
; Input signature:
;
; Name                 Index   Mask Register SysValue  Format   Used
; -------------------- ----- ------ -------- -------- ------- ------
; no parameters
;
; Vertex Output signature:
;
; Name                 Index   Mask Register SysValue  Format   Used
; -------------------- ----- ------ -------- -------- ------- ------
; SV_Position              0   xyzw        0      POS   float   xyzw
;
;
; Primitive Output signature:
;
; Name                 Index   Mask Register SysValue  Format   Used
; -------------------- ----- ------ -------- -------- ------- ------
; SV_PrimitiveID           0   x           0   PRIMID    uint   x   
;
; shader hash: 1dea87b1da381a60ffae9a8504d12eb9
;
; Buffer Definitions:
;
;
; Resource Bindings:
;
; Name                                 Type  Format         Dim      ID      HLSL Bind  Count
; ------------------------------ ---------- ------- ----------- ------- -------------- ------
;
; code without its bindings: 5ab8b57404fa295d8e8880365d0d9387
target datalayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
target triple = "dxil-ms-dx"

%struct.Payload = type { i32 }

define void @main() {
  %1 = call %struct.Payload* @dx.op.getMeshPayload.struct.Payload(i32 170)  ; GetMeshPayload
  %2 = call i32 @dx.op.flattenedThreadIdInGroup.i32(i32 96)  ; FlattenedThreadIdInGroup
  call void @dx.op.setMeshOutputCounts(i32 168, i32 3, i32 1)  ; SetMeshOutputCounts
  %3 = uitofp i32 %2 to float
  call void @dx.op.storeVertexOutput.f32(i32 171, i32 0, i32 0, i8 0, float %3, i32 %2)  ; StoreVertexOutput
  call void @dx.op.storeVertexOutput.f32(i32 171, i32 0, i32 0, i8 1, float %3, i32 %2)  ; StoreVertexOutput
  call void @dx.op.storeVertexOutput.f32(i32 171, i32 0, i32 0, i8 2, float %3, i32 %2)  ; StoreVertexOutput
  call void @dx.op.storeVertexOutput.f32(i32 171, i32 0, i32 0, i8 3, float %3, i32 %2)  ; StoreVertexOutput
  call void @dx.op.emitIndices(i32 169, i32 0, i32 0, i32 1, i32 2)  ; EmitIndices
  %4 = getelementptr inbounds %struct.Payload, %struct.Payload* %1, i32 0, i32 0
  %5 = load i32, i32* %4, align 4
  call void @dx.op.storePrimitiveOutput.i32(i32 172, i32 0, i32 0, i8 0, i32 %5, i32 0)  ; StorePrimitiveOutput
  ret void
}

; Function Attrs: nounwind readonly
declare %struct.Payload* @dx.op.getMeshPayload.struct.Payload(i32) #0

; Function Attrs: nounwind readnone
declare i32 @dx.op.flattenedThreadIdInGroup.i32(i32) #1

; Function Attrs: nounwind
declare void @dx.op.setMeshOutputCounts(i32, i32, i32) #2

; Function Attrs: nounwind
declare void @dx.op.storeVertexOutput.f32(i32, i32, i32, i8, float, i32) #2

; Function Attrs: nounwind
declare void @dx.op.emitIndices(i32, i32, i32, i32, i32) #2

; Function Attrs: nounwind
declare void @dx.op.storePrimitiveOutput.i32(i32, i32, i32, i8, i32, i32) #2

attributes #0 = { nounwind readonly }
attributes #1 = { nounwind readnone }
attributes #2 = { nounwind }

!llvm.ident = !{!0}
!dx.version = !{!1}
!dx.valver = !{!2}
!dx.shaderModel = !{!3}
!dx.viewIdState = !{!4}
!dx.entryPoints = !{!5}

!0 = !{!"hlslc 0.1.0"}
!1 = !{i32 1, i32 5}
!2 = !{i32 1, i32 9}
!3 = !{!"ms", i32 6, i32 5}
!4 = !{[3 x i32] [i32 0, i32 4, i32 1]}
!5 = !{void ()* @main, !"main", !6, null, !14}
!6 = !{null, !7, !11}
!7 = !{!8}
!8 = !{i32 0, !"SV_Position", i8 9, i8 3, !9, i8 4, i32 1, i8 4, i32 0, i8 0, !10}
!9 = !{i32 0}
!10 = !{i32 3, i32 15}
!11 = !{!12}
!12 = !{i32 0, !"SV_PrimitiveID", i8 5, i8 10, !9, i8 1, i32 1, i8 1, i32 0, i8 0, !13}
!13 = !{i32 3, i32 1}
!14 = !{i32 9, !15}
!15 = !{!16, i32 3, i32 1, i32 2, i32 4}
!16 = !{i32 3, i32 1, i32 1}
