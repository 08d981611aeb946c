; 2512 bytes, 6db576ced61c8d41
;
; Note: shader requires additional functionality:
;       Double-precision floating point
;       64-Bit integer
;
; shader hash: 609bc951f54fa84415913e1859938549
;
; Buffer Definitions:
;
;
; Resource Bindings:
;
; Name                                 Type  Format         Dim      ID      HLSL Bind  Count
; ------------------------------ ---------- ------- ----------- ------- -------------- ------
; Outputs                               UAV     f32         buf      U0u4294967295,space4294967295     4
;
; code without its bindings: be787088de6304d81d0df9e68eec915d
target datalayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
target triple = "dxil-ms-dx"

%"class.RWBuffer<float>" = type { float }
%class.matrix.int.2.2 = type { [2 x <2 x float>] }
%dx.types.Handle = type { i8* }

@Outputs = external constant [4 x %"class.RWBuffer<float>"], align 4

; Function Attrs: nounwind
define <2 x float> @"\01?swapped@@YA?AV?$vector@M$01@@V1@I@Z"(<2 x float>, i32) #0 {
  %3 = alloca i64, align 8
  %4 = alloca [2 x i32], align 4
  %5 = alloca %class.matrix.int.2.2, align 4
  %6 = extractelement <2 x float> %0, i32 0
  %7 = extractelement <2 x float> %0, i32 1
  %8 = fpext float %6 to double
  store i64 0, i64* %3, align 8
  %9 = getelementptr inbounds [2 x i32], [2 x i32]* %4, i32 0, i32 0
  store i32 %1, i32* %9, align 4
  %10 = getelementptr inbounds [2 x i32], [2 x i32]* %4, i32 0, i32 1
  store i32 1, i32* %10, align 4
  %11 = call %class.matrix.int.2.2 @"\01?imported@@YA?AV?$matrix@M$01$01@@NAIA_KY01$$CBH@Z"(double %8, i64* %3, [2 x i32]* %4)
  store %class.matrix.int.2.2 %11, %class.matrix.int.2.2* %5, align 4
  %12 = getelementptr inbounds %class.matrix.int.2.2, %class.matrix.int.2.2* %5, i32 0, i32 0, i32 0, i32 1
  %13 = load float, float* %12, align 4
  %14 = getelementptr inbounds [4 x %"class.RWBuffer<float>"], [4 x %"class.RWBuffer<float>"]* @Outputs, i32 0, i32 %1, !dx.nonuniform !10
  %15 = load %"class.RWBuffer<float>", %"class.RWBuffer<float>"* %14, align 4
  %16 = call %dx.types.Handle @"dx.op.createHandleForLib.class.RWBuffer<float>"(i32 160, %"class.RWBuffer<float>" %15)  ; CreateHandleForLib
  call void @dx.op.bufferStore.f32(i32 69, %dx.types.Handle %16, i32 0, i32 undef, float %13, float %13, float %13, float %13, i8 15)  ; BufferStore
  %17 = insertelement <2 x float> undef, float %7, i32 0
  %18 = insertelement <2 x float> %17, float %6, i32 1
  ret <2 x float> %18
}

declare %class.matrix.int.2.2 @"\01?imported@@YA?AV?$matrix@M$01$01@@NAIA_KY01$$CBH@Z"(double, i64*, [2 x i32]*)

; Function Attrs: nounwind readonly
declare %dx.types.Handle @"dx.op.createHandleForLib.class.RWBuffer<float>"(i32, %"class.RWBuffer<float>") #1

; Function Attrs: nounwind
declare void @dx.op.bufferStore.f32(i32, %dx.types.Handle, i32, i32, float, float, float, float, i8) #0

attributes #0 = { nounwind }
attributes #1 = { nounwind readonly }

!llvm.ident = !{!0}
!dx.version = !{!1}
!dx.valver = !{!2}
!dx.shaderModel = !{!3}
!dx.resources = !{!4}
!dx.entryPoints = !{!8}

!0 = !{!"hlslc 0.1.0"}
!1 = !{i32 1, i32 3}
!2 = !{i32 1, i32 9}
!3 = !{!"lib", i32 6, i32 3}
!4 = !{null, !5, null, null}
!5 = !{!6}
!6 = !{i32 0, [4 x %"class.RWBuffer<float>"]* @Outputs, !"Outputs", i32 -1, i32 -1, i32 4, i32 10, i1 false, i1 false, i1 false, !7}
!7 = !{i32 0, i32 9}
!8 = !{null, !"", null, !4, !9}
!9 = !{i32 0, i64 1048580}
!10 = !{i32 1}
