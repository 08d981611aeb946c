; 2436 bytes, a6877a82a4474888
; shader hash: 39843c191162c9d95617fbd9dccecb1b
;
; Buffer Definitions:
;
;
; Resource Bindings:
;
; Name                                 Type  Format         Dim      ID      HLSL Bind  Count
; ------------------------------ ---------- ------- ----------- ------- -------------- ------
;
; code without its bindings: dbd8a7cfe6996b7d6ab67b15e87b3ad2
target datalayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
target triple = "dxil-ms-dx"

%struct.Payload = type { float }
%struct.Attributes = type { float }

; Function Attrs: nounwind
define void @"\01?intersect@@YAXXZ"() #0 {
  %1 = alloca %struct.Attributes, align 4
  %2 = call float @dx.op.objectRayOrigin.f32(i32 149, i8 2)  ; ObjectRayOrigin
  %3 = call float @dx.op.rayTMin.f32(i32 153)  ; RayTMin
  %4 = getelementptr inbounds %struct.Attributes, %struct.Attributes* %1, i32 0, i32 0
  store float %2, float* %4, align 4
  %5 = call i1 @dx.op.reportHit.struct.Attributes(i32 158, float %3, i32 1, %struct.Attributes* %1)  ; ReportHit
  ret void
}

; Function Attrs: nounwind
define void @"\01?hit@@YAXUPayload@@UAttributes@@@Z"(%struct.Payload* noalias, %struct.Attributes*) #0 {
  %3 = call float @dx.op.rayTCurrent.f32(i32 154)  ; RayTCurrent
  %4 = getelementptr inbounds %struct.Attributes, %struct.Attributes* %1, i32 0, i32 0
  %5 = load float, float* %4, align 4
  %6 = fadd fast float %3, %5
  %7 = getelementptr inbounds %struct.Payload, %struct.Payload* %0, i32 0, i32 0
  store float %6, float* %7, align 4
  ret void
}

; Function Attrs: nounwind readnone
declare float @dx.op.objectRayOrigin.f32(i32, i8) #1

; Function Attrs: nounwind readnone
declare float @dx.op.rayTMin.f32(i32) #1

; Function Attrs: nounwind
declare i1 @dx.op.reportHit.struct.Attributes(i32, float, i32, %struct.Attributes*) #0

; Function Attrs: nounwind readonly
declare float @dx.op.rayTCurrent.f32(i32) #2

attributes #0 = { nounwind }
attributes #1 = { nounwind readnone }
attributes #2 = { nounwind readonly }

!llvm.ident = !{!0}
!dx.version = !{!1}
!dx.valver = !{!2}
!dx.shaderModel = !{!3}
!dx.dxrPayloadAnnotations = !{!4}
!dx.entryPoints = !{!7, !8, !11}

!0 = !{!"hlslc 0.1.0"}
!1 = !{i32 1, i32 7}
!2 = !{i32 1, i32 9}
!3 = !{!"lib", i32 6, i32 7}
!4 = !{i32 0, %struct.Payload undef, !5}
!5 = !{!6}
!6 = !{i32 0, i32 33}
!7 = !{null, !"", null, null, null}
!8 = !{void (%struct.Payload*, %struct.Attributes*)* @"\01?hit@@YAXUPayload@@UAttributes@@@Z", !"\01?hit@@YAXUPayload@@UAttributes@@@Z", null, null, !9}
!9 = !{i32 8, i32 10, i32 6, i32 4, i32 7, i32 4, i32 5, !10}
!10 = !{i32 0}
!11 = !{void ()* @"\01?intersect@@YAXXZ", !"\01?intersect@@YAXXZ", null, null, !12}
!12 = !{i32 8, i32 8, i32 5, !10}
