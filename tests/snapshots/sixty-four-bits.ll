; 2508 bytes, 60827e02ba2100ff
;
; Note: shader requires additional functionality:
;       Double-precision floating point
;       Double-precision extensions for 11.1
;       64-Bit integer
;
;
; Input signature:
;
; Name                 Index   Mask Register SysValue  Format   Used
; -------------------- ----- ------ -------- -------- ------- ------
; no parameters
;
; Output signature:
;
; Name                 Index   Mask Register SysValue  Format   Used
; -------------------- ----- ------ -------- -------- ------- ------
; no parameters
; shader hash: d345bb45c29537ef72bde163d2a8f4b1
;
; Buffer Definitions:
;
; Resource bind info for Numbers
; {
;
;   double $Element;                                  ; Offset:    0 Size:     8
;
; }
;
; Resource bind info for Words
; {
;
;   uint64_t $Element;                                ; Offset:    0 Size:     8
;
; }
;
;
; Resource Bindings:
;
; Name                                 Type  Format         Dim      ID      HLSL Bind  Count
; ------------------------------ ---------- ------- ----------- ------- -------------- ------
; Numbers                           texture  struct         r/o      T0             t0     1
; Words                                 UAV  struct         r/w      U0             u0     1
;
; code without its bindings: e4a684d29b90d98575542b6f938f3bdb
target datalayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
target triple = "dxil-ms-dx"

%dx.types.ResBind = type { i32, i32, i32, i8 }
%dx.types.Handle = type { i8* }
%dx.types.ResourceProperties = type { i32, i32 }
%dx.types.ResRet.f64 = type { double, double, double, double, i32 }
%"class.StructuredBuffer<double>" = type { double }
%"class.RWStructuredBuffer<uint64_t>" = type { i64 }

define void @main() {
  %1 = call %dx.types.Handle @dx.op.createHandleFromBinding(i32 217, %dx.types.ResBind { i32 0, i32 0, i32 0, i8 1 }, i32 0, i1 false)  ; CreateHandleFromBinding
  %2 = call %dx.types.Handle @dx.op.annotateHandle(i32 216, %dx.types.Handle %1, %dx.types.ResourceProperties { i32 4108, i32 8 })  ; AnnotateHandle
  %3 = call %dx.types.Handle @dx.op.createHandleFromBinding(i32 217, %dx.types.ResBind { i32 0, i32 0, i32 0, i8 0 }, i32 0, i1 false)  ; CreateHandleFromBinding
  %4 = call %dx.types.Handle @dx.op.annotateHandle(i32 216, %dx.types.Handle %3, %dx.types.ResourceProperties { i32 12, i32 8 })  ; AnnotateHandle
  %5 = call %dx.types.ResRet.f64 @dx.op.rawBufferLoad.f64(i32 139, %dx.types.Handle %4, i32 0, i32 0, i8 1, i32 8)  ; RawBufferLoad
  %6 = extractvalue %dx.types.ResRet.f64 %5, 0
  %7 = call %dx.types.ResRet.f64 @dx.op.rawBufferLoad.f64(i32 139, %dx.types.Handle %4, i32 1, i32 0, i8 1, i32 8)  ; RawBufferLoad
  %8 = extractvalue %dx.types.ResRet.f64 %7, 0
  %9 = fdiv fast double %6, %8
  %10 = fptoui double %9 to i64
  %11 = shl i64 %10, 3
  %12 = call i64 @dx.op.atomicBinOp.i64(i32 78, %dx.types.Handle %2, i32 6, i32 0, i32 0, i32 undef, i64 %11)  ; AtomicBinOp
  ret void
}

; Function Attrs: nounwind readnone
declare %dx.types.Handle @dx.op.createHandleFromBinding(i32, %dx.types.ResBind, i32, i1) #0

; Function Attrs: nounwind readnone
declare %dx.types.Handle @dx.op.annotateHandle(i32, %dx.types.Handle, %dx.types.ResourceProperties) #0

; Function Attrs: nounwind readonly
declare %dx.types.ResRet.f64 @dx.op.rawBufferLoad.f64(i32, %dx.types.Handle, i32, i32, i8, i32) #1

; Function Attrs: nounwind
declare i64 @dx.op.atomicBinOp.i64(i32, %dx.types.Handle, i32, i32, i32, i32, i64) #2

attributes #0 = { nounwind readnone }
attributes #1 = { nounwind readonly }
attributes #2 = { nounwind }

!llvm.ident = !{!0}
!dx.version = !{!1}
!dx.valver = !{!2}
!dx.shaderModel = !{!3}
!dx.resources = !{!4}
!dx.entryPoints = !{!11}

!0 = !{!"hlslc 0.1.0"}
!1 = !{i32 1, i32 6}
!2 = !{i32 1, i32 9}
!3 = !{!"cs", i32 6, i32 6}
!4 = !{!5, !8, null, null}
!5 = !{!6}
!6 = !{i32 0, %"class.StructuredBuffer<double>"* undef, !"", i32 0, i32 0, i32 1, i32 12, i32 0, !7}
!7 = !{i32 1, i32 8}
!8 = !{!9}
!9 = !{i32 0, %"class.RWStructuredBuffer<uint64_t>"* undef, !"", i32 0, i32 0, i32 1, i32 12, i1 false, i1 false, i1 false, !10}
!10 = !{i32 1, i32 8, i32 3, i32 1}
!11 = !{void ()* @main, !"main", null, !4, !12}
!12 = !{i32 0, i64 1048660, i32 4, !13}
!13 = !{i32 1, i32 1, i32 1}
