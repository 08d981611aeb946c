; 2008 bytes, c4637e2ea4eff34c
; shader hash: 7ce72562a8f9d9b13fcb0cc3679b8524
;
; Buffer Definitions:
;
;
; Resource Bindings:
;
; Name                                 Type  Format         Dim      ID      HLSL Bind  Count
; ------------------------------ ---------- ------- ----------- ------- -------------- ------
;
; code without its bindings: 4b91192a4278c9dc8aceaa520feef9f9
target datalayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
target triple = "dxil-ms-dx"

%struct.Data = type { float }

; Function Attrs: nounwind
define void @"\01?call@@YAXUData@@@Z"(%struct.Data* noalias) #0 {
  %2 = getelementptr inbounds %struct.Data, %struct.Data* %0, i32 0, i32 0
  %3 = load float, float* %2, align 4
  %4 = call float @"\01?imported@@YAMM@Z"(float %3)
  store float %4, float* %2, align 4
  ret void
}

declare float @"\01?imported@@YAMM@Z"(float)

attributes #0 = { nounwind }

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
!5 = !{void (%struct.Data*)* @"\01?call@@YAXUData@@@Z", !"\01?call@@YAXUData@@@Z", null, null, !6}
!6 = !{i32 8, i32 12, i32 6, i32 4, i32 5, !7}
!7 = !{i32 0}
