; 2100 bytes, a5664802dfbd143e
;
; Note: shader requires additional functionality:
;       Minimum-precision data types
;
;
; Input signature:
;
; Name                 Index   Mask Register SysValue  Format   Used
; -------------------- ----- ------ -------- -------- ------- ------
; VALUE                    0   x           0     NONE  min16f   x   
; COUNT                    0   x           1     NONE  min16i   x   
;
;
; Output signature:
;
; Name                 Index   Mask Register SysValue  Format   Used
; -------------------- ----- ------ -------- -------- ------- ------
; SV_Target                0   x           0   TARGET  min16f   x   
;
; shader hash: 1e2b8cfd03d3f0db4d63134f9c91443c
;
; Buffer Definitions:
;
;
; Resource Bindings:
;
; Name                                 Type  Format         Dim      ID      HLSL Bind  Count
; ------------------------------ ---------- ------- ----------- ------- -------------- ------
;
; code without its bindings: 761770e9d1b02194e4322253aab13481
target datalayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
target triple = "dxil-ms-dx"


define void @main() {
  %1 = call half @dx.op.loadInput.f16(i32 4, i32 0, i32 0, i8 0, i32 undef)  ; LoadInput
  %2 = call i16 @dx.op.loadInput.i16(i32 4, i32 1, i32 0, i8 0, i32 undef)  ; LoadInput
  %3 = sitofp i16 %2 to half
  %4 = fmul fast half %1, %3
  %5 = call half @dx.op.unary.f16(i32 7, half %4)  ; Saturate
  call void @dx.op.storeOutput.f16(i32 5, i32 0, i32 0, i8 0, half %5)  ; StoreOutput
  ret void
}

; Function Attrs: nounwind readnone
declare half @dx.op.loadInput.f16(i32, i32, i32, i8, i32) #0

; Function Attrs: nounwind readnone
declare i16 @dx.op.loadInput.i16(i32, i32, i32, i8, i32) #0

; Function Attrs: nounwind readnone
declare half @dx.op.unary.f16(i32, half) #0

; Function Attrs: nounwind
declare void @dx.op.storeOutput.f16(i32, i32, i32, i8, half) #1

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
!4 = !{[7 x i32] [i32 5, i32 1, i32 1, i32 0, i32 0, i32 0, i32 1]}
!5 = !{void ()* @main, !"main", !6, null, !14}
!6 = !{!7, !12, null}
!7 = !{!8, !11}
!8 = !{i32 0, !"VALUE", i8 8, i8 0, !9, i8 2, i32 1, i8 1, i32 0, i8 0, !10}
!9 = !{i32 0}
!10 = !{i32 3, i32 1}
!11 = !{i32 1, !"COUNT", i8 2, i8 0, !9, i8 1, i32 1, i8 1, i32 1, i8 0, !10}
!12 = !{!13}
!13 = !{i32 0, !"SV_Target", i8 8, i8 16, !9, i8 0, i32 1, i8 1, i32 0, i8 0, !10}
!14 = !{i32 0, i64 32}
