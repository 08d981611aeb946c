; 1336 bytes, 5405c25b9748deae
; shader hash: 93ae899a5030e683abd3c6a5b3d83f0a
;
; Buffer Definitions:
;
;
; Resource Bindings:
;
; Name                                 Type  Format         Dim      ID      HLSL Bind  Count
; ------------------------------ ---------- ------- ----------- ------- -------------- ------
;
; code without its bindings: bf04e732d84cef12cc473f7180690fa3
target datalayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
target triple = "dxil-ms-dx"


; Function Attrs: nounwind
define float @"\01?scale@@YAMMAIAI@Z"(float, i32*) #0 {
  %3 = load i32, i32* %1, align 4
  %4 = add i32 %3, 1
  store i32 %4, i32* %1, align 4
  %5 = fmul fast float %0, 2.000000e+00
  ret float %5
}

attributes #0 = { nounwind }

!llvm.ident = !{!0}
!dx.version = !{!1}
!dx.valver = !{!2}
!dx.shaderModel = !{!3}
!dx.entryPoints = !{!4}

!0 = !{!"hlslc 0.1.0"}
!1 = !{i32 1, i32 6}
!2 = !{i32 1, i32 9}
!3 = !{!"lib", i32 6, i32 6}
!4 = !{null, !"", null, null, null}
