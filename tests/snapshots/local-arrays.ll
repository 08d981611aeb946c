; 2268 bytes, dcab60c315f4e081
;
; Input signature:
;
; Name                 Index   Mask Register SysValue  Format   Used
; -------------------- ----- ------ -------- -------- ------- ------
; AT                       0   xy          0     NONE    uint   xy  
; VALUE                    0   x           1     NONE   float   x   
;
;
; Output signature:
;
; Name                 Index   Mask Register SysValue  Format   Used
; -------------------- ----- ------ -------- -------- ------- ------
; SV_Target                0   x           0   TARGET   float   x   
;
; shader hash: 74ceba78de7b2112eed4e31703e5c049
;
; Buffer Definitions:
;
;
; Resource Bindings:
;
; Name                                 Type  Format         Dim      ID      HLSL Bind  Count
; ------------------------------ ---------- ------- ----------- ------- -------------- ------
;
; code without its bindings: 57fcda4c08d5e856be8efde547fa60b4
target datalayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
target triple = "dxil-ms-dx"


@Weights = internal unnamed_addr constant [3 x float] [float 2.500000e-01, float 5.000000e-01, float 1.000000e+00], align 4

define void @main() {
  %1 = alloca [2 x float], align 4
  %2 = call i32 @dx.op.loadInput.i32(i32 4, i32 0, i32 0, i8 0, i32 undef)  ; LoadInput
  %3 = call i32 @dx.op.loadInput.i32(i32 4, i32 0, i32 0, i8 1, i32 undef)  ; LoadInput
  %4 = call float @dx.op.loadInput.f32(i32 4, i32 1, i32 0, i8 0, i32 undef)  ; LoadInput
  %5 = getelementptr inbounds [2 x float], [2 x float]* %1, i32 0, i32 0
  store float 1.000000e+00, float* %5, align 4
  %6 = getelementptr inbounds [2 x float], [2 x float]* %1, i32 0, i32 1
  store float 2.000000e+00, float* %6, align 4
  %7 = getelementptr inbounds [2 x float], [2 x float]* %1, i32 0, i32 %2
  store float %4, float* %7, align 4
  %8 = getelementptr inbounds [2 x float], [2 x float]* %1, i32 0, i32 %3
  %9 = load float, float* %8, align 4
  %10 = getelementptr inbounds [3 x float], [3 x float]* @Weights, i32 0, i32 %2
  %11 = load float, float* %10, align 4
  %12 = fmul fast float %9, %11
  call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 0, float %12)  ; StoreOutput
  ret void
}

; Function Attrs: nounwind readnone
declare i32 @dx.op.loadInput.i32(i32, i32, i32, i8, i32) #0

; Function Attrs: nounwind readnone
declare float @dx.op.loadInput.f32(i32, i32, i32, i8, i32) #0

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
!4 = !{[7 x i32] [i32 5, i32 1, i32 1, i32 1, i32 0, i32 0, i32 1]}
!5 = !{void ()* @main, !"main", !6, null, null}
!6 = !{!7, !13, null}
!7 = !{!8, !11}
!8 = !{i32 0, !"AT", i8 5, i8 0, !9, i8 1, i32 1, i8 2, i32 0, i8 0, !10}
!9 = !{i32 0}
!10 = !{i32 3, i32 3}
!11 = !{i32 1, !"VALUE", i8 9, i8 0, !9, i8 2, i32 1, i8 1, i32 1, i8 0, !12}
!12 = !{i32 3, i32 1}
!13 = !{!14}
!14 = !{i32 0, !"SV_Target", i8 9, i8 16, !9, i8 0, i32 1, i8 1, i32 0, i8 0, !12}
