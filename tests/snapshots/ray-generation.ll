; 2724 bytes, 713da0f435b1c386
; shader hash: fb0696ad357b94d38d5752b88c910cc2
;
; Buffer Definitions:
;
;
; Resource Bindings:
;
; Name                                 Type  Format         Dim      ID      HLSL Bind  Count
; ------------------------------ ---------- ------- ----------- ------- -------------- ------
; Scene                             texture     i32         ras      T0             t0     1
; Distances                             UAV     f32         buf      U0             u1     1
;
; code without its bindings: a2f6f21b79e29d2b196b30cb06d6a501
target datalayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
target triple = "dxil-ms-dx"

%struct.RaytracingAccelerationStructure = type { i32 }
%"class.RWBuffer<float>" = type { float }
%struct.Payload = type { float }
%dx.types.Handle = type { i8* }

@Scene = external constant %struct.RaytracingAccelerationStructure, align 4
@Distances = external constant %"class.RWBuffer<float>", align 4

; Function Attrs: nounwind
define void @"\01?generate@@YAXXZ"() #0 {
  %1 = alloca %struct.Payload, align 4
  %2 = load %struct.RaytracingAccelerationStructure, %struct.RaytracingAccelerationStructure* @Scene, align 4
  %3 = call %dx.types.Handle @dx.op.createHandleForLib.struct.RaytracingAccelerationStructure(i32 160, %struct.RaytracingAccelerationStructure %2)  ; CreateHandleForLib
  %4 = load %"class.RWBuffer<float>", %"class.RWBuffer<float>"* @Distances, align 4
  %5 = call %dx.types.Handle @"dx.op.createHandleForLib.class.RWBuffer<float>"(i32 160, %"class.RWBuffer<float>" %4)  ; CreateHandleForLib
  %6 = getelementptr inbounds %struct.Payload, %struct.Payload* %1, i32 0, i32 0
  store float -1.000000e+00, float* %6, align 4
  call void @dx.op.traceRay.struct.Payload(i32 157, %dx.types.Handle %3, i32 0, i32 255, i32 0, i32 1, i32 0, float 0.000000e+00, float 0.000000e+00, float 0.000000e+00, float 5.000000e-01, float 0.000000e+00, float 0.000000e+00, float 1.000000e+00, float 1.000000e+02, %struct.Payload* %1)  ; TraceRay
  %7 = load float, float* %6, align 4
  %8 = call i32 @dx.op.dispatchRaysIndex.i32(i32 145, i8 0)  ; DispatchRaysIndex
  call void @dx.op.bufferStore.f32(i32 69, %dx.types.Handle %5, i32 %8, i32 undef, float %7, float %7, float %7, float %7, i8 15)  ; BufferStore
  ret void
}

; Function Attrs: nounwind readonly
declare %dx.types.Handle @dx.op.createHandleForLib.struct.RaytracingAccelerationStructure(i32, %struct.RaytracingAccelerationStructure) #1

; Function Attrs: nounwind readonly
declare %dx.types.Handle @"dx.op.createHandleForLib.class.RWBuffer<float>"(i32, %"class.RWBuffer<float>") #1

; Function Attrs: nounwind
declare void @dx.op.traceRay.struct.Payload(i32, %dx.types.Handle, i32, i32, i32, i32, i32, float, float, float, float, float, float, float, float, %struct.Payload*) #0

; Function Attrs: nounwind readnone
declare i32 @dx.op.dispatchRaysIndex.i32(i32, i8) #2

; Function Attrs: nounwind
declare void @dx.op.bufferStore.f32(i32, %dx.types.Handle, i32, i32, float, float, float, float, i8) #0

attributes #0 = { nounwind }
attributes #1 = { nounwind readonly }
attributes #2 = { nounwind readnone }

!llvm.ident = !{!0}
!dx.version = !{!1}
!dx.valver = !{!2}
!dx.shaderModel = !{!3}
!dx.resources = !{!4}
!dx.entryPoints = !{!11, !12}

!0 = !{!"hlslc 0.1.0"}
!1 = !{i32 1, i32 3}
!2 = !{i32 1, i32 9}
!3 = !{!"lib", i32 6, i32 3}
!4 = !{!5, !8, null, null}
!5 = !{!6}
!6 = !{i32 0, %struct.RaytracingAccelerationStructure* @Scene, !"Scene", i32 0, i32 0, i32 1, i32 16, i32 0, !7}
!7 = !{i32 0, i32 4}
!8 = !{!9}
!9 = !{i32 0, %"class.RWBuffer<float>"* @Distances, !"Distances", i32 0, i32 1, i32 1, i32 10, i1 false, i1 false, i1 false, !10}
!10 = !{i32 0, i32 9}
!11 = !{null, !"", null, !4, null}
!12 = !{void ()* @"\01?generate@@YAXXZ", !"\01?generate@@YAXXZ", null, null, !13}
!13 = !{i32 8, i32 7, i32 5, !14}
!14 = !{i32 0}
