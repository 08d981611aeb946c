; 2636 bytes, e17f2484c8cfa925
;
; Input signature:
;
; Name                 Index   Mask Register SysValue  Format   Used
; -------------------- ----- ------ -------- -------- ------- ------
; A                        0   x           0     NONE   float   x   
; B                        0   x           1     NONE    uint   x   
; SV_IsFrontFace           0    y          1    FFACE    uint    y  
; C                        0   x           2     NONE   float   x   
;
;
; Output signature:
;
; Name                 Index   Mask Register SysValue  Format   Used
; -------------------- ----- ------ -------- -------- ------- ------
; SV_Target                1   x           1   TARGET   float   x   
; SV_DepthGreaterEqual     0    N/A oDepthGE  DEPTHGE   float    YES
;
; shader hash: 3844c33b73a107f690036e277ea620b3
;
; Buffer Definitions:
;
;
; Resource Bindings:
;
; Name                                 Type  Format         Dim      ID      HLSL Bind  Count
; ------------------------------ ---------- ------- ----------- ------- -------------- ------
;
; code without its bindings: 59510189843c0752c428334c4d3b3953
target datalayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
target triple = "dxil-ms-dx"


define void @main() {
  %1 = call float @dx.op.loadInput.f32(i32 4, i32 0, i32 0, i8 0, i32 undef)  ; LoadInput
  %2 = call i32 @dx.op.loadInput.i32(i32 4, i32 1, i32 0, i8 0, i32 undef)  ; LoadInput
  %3 = call i32 @dx.op.loadInput.i32(i32 4, i32 3, i32 0, i8 0, i32 undef)  ; LoadInput
  %4 = icmp ne i32 %3, 0
  %5 = call float @dx.op.evalSampleIndex.f32(i32 88, i32 2, i32 0, i8 0, i32 %2)  ; EvalSampleIndex
  br i1 %4, label %6, label %8

; <label>:6
  %7 = call float @dx.op.unary.f32(i32 85, float %1)  ; DerivFineX
  br label %8

; <label>:8
  %9 = phi float [ 0.000000e+00, %0 ], [ %7, %6 ]
  call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 0, float %9)  ; StoreOutput
  call void @dx.op.storeOutput.f32(i32 5, i32 1, i32 0, i8 0, float %5)  ; StoreOutput
  ret void
}

; Function Attrs: nounwind readnone
declare float @dx.op.loadInput.f32(i32, i32, i32, i8, i32) #0

; Function Attrs: nounwind readnone
declare i32 @dx.op.loadInput.i32(i32, i32, i32, i8, i32) #0

; Function Attrs: nounwind readnone
declare float @dx.op.evalSampleIndex.f32(i32, i32, i32, i8, i32) #0

; Function Attrs: nounwind readnone
declare float @dx.op.unary.f32(i32, float) #0

; Function Attrs: nounwind
declare void @dx.op.storeOutput.f32(i32, i32, i32, i8, float) #1

attributes #0 = { nounwind readnone }
attributes #1 = { nounwind }

!llvm.ident = !{!0}
!dx.version = !{!1}
!dx.valver = !{!2}
!dx.shaderModel = !{!3}
!dx.viewIdState = !{!4}
!dx.entryPoints = !{!5}

!0 = !{!"hlslc 0.1.0"}
!1 = !{i32 1, i32 0}
!2 = !{i32 1, i32 9}
!3 = !{!"ps", i32 6, i32 0}
!4 = !{[11 x i32] [i32 9, i32 5, i32 16, i32 0, i32 0, i32 0, i32 0, i32 16, i32 0, i32 0, i32 0]}
!5 = !{void ()* @main, !"main", !6, null, null}
!6 = !{!7, !14, null}
!7 = !{!8, !11, !12, !13}
!8 = !{i32 0, !"A", i8 9, i8 0, !9, i8 3, i32 1, i8 1, i32 0, i8 0, !10}
!9 = !{i32 0}
!10 = !{i32 3, i32 1}
!11 = !{i32 1, !"B", i8 5, i8 0, !9, i8 1, i32 1, i8 1, i32 1, i8 0, !10}
!12 = !{i32 2, !"C", i8 9, i8 0, !9, i8 4, i32 1, i8 1, i32 2, i8 0, !10}
!13 = !{i32 3, !"SV_IsFrontFace", i8 5, i8 13, !9, i8 1, i32 1, i8 1, i32 1, i8 1, !10}
!14 = !{!15, !17}
!15 = !{i32 0, !"SV_Target", i8 9, i8 16, !16, i8 0, i32 1, i8 1, i32 1, i8 0, !10}
!16 = !{i32 1}
!17 = !{i32 1, !"SV_DepthGreaterEqual", i8 9, i8 19, !9, i8 0, i32 1, i8 1, i32 -1, i8 -1, !10}
