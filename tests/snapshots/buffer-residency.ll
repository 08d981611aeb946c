; 3012 bytes, b19d5073c4ddbcd3
;
; Note: shader requires additional functionality:
;       Tiled resources
;
;
; Input signature:
;
; Name                 Index   Mask Register SysValue  Format   Used
; -------------------- ----- ------ -------- -------- ------- ------
; INDEX                    0   x           0     NONE    uint   x   
;
;
; Output signature:
;
; Name                 Index   Mask Register SysValue  Format   Used
; -------------------- ----- ------ -------- -------- ------- ------
; SV_Target                0   x           0   TARGET   float   x   
;
; shader hash: c41494cf83511ccb4b78f70ae9473f4b
;
; Buffer Definitions:
;
; Resource bind info for Items
; {
;
;   struct struct.Item
;   {
;
;       float weight;                                 ; Offset:    0
;       uint2 range;                                  ; Offset:    4
;   
;   } $Element;                                       ; Offset:    0 Size:    12
;
; }
;
;
; Resource Bindings:
;
; Name                                 Type  Format         Dim      ID      HLSL Bind  Count
; ------------------------------ ---------- ------- ----------- ------- -------------- ------
; Items                             texture  struct         r/o      T0             t0     1
; Bytes                             texture    byte         r/o      T1             t1     1
;
; code without its bindings: 468f79fd725780b249ed8747883b4322
target datalayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
target triple = "dxil-ms-dx"

%dx.types.Handle = type { i8* }
%dx.types.ResRet.f32 = type { float, float, float, float, i32 }
%dx.types.ResRet.i32 = type { i32, i32, i32, i32, i32 }
%struct.Item = type { float, <2 x i32> }
%"class.StructuredBuffer<Item>" = type { %struct.Item }
%struct.ByteAddressBuffer = type { i32 }

define void @main() {
  %1 = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 0, i32 0, i32 0, i1 false)  ; CreateHandle
  %2 = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 0, i32 1, i32 1, i1 false)  ; CreateHandle
  %3 = call i32 @dx.op.loadInput.i32(i32 4, i32 0, i32 0, i8 0, i32 undef)  ; LoadInput
  %4 = call %dx.types.ResRet.f32 @dx.op.bufferLoad.f32(i32 68, %dx.types.Handle %1, i32 %3, i32 0)  ; BufferLoad
  %5 = extractvalue %dx.types.ResRet.f32 %4, 0
  %6 = call %dx.types.ResRet.i32 @dx.op.bufferLoad.i32(i32 68, %dx.types.Handle %1, i32 %3, i32 4)  ; BufferLoad
  %7 = extractvalue %dx.types.ResRet.f32 %4, 4
  %8 = call i1 @dx.op.checkAccessFullyMapped.i32(i32 71, i32 %7)  ; CheckAccessFullyMapped
  %9 = zext i1 %8 to i32
  %10 = extractvalue %dx.types.ResRet.i32 %6, 4
  %11 = call i1 @dx.op.checkAccessFullyMapped.i32(i32 71, i32 %10)  ; CheckAccessFullyMapped
  %12 = zext i1 %11 to i32
  %13 = and i32 %9, %12
  %14 = mul i32 %3, 4
  %15 = call %dx.types.ResRet.i32 @dx.op.bufferLoad.i32(i32 68, %dx.types.Handle %2, i32 %14, i32 undef)  ; BufferLoad
  %16 = extractvalue %dx.types.ResRet.i32 %15, 0
  %17 = extractvalue %dx.types.ResRet.i32 %15, 4
  %18 = call i1 @dx.op.checkAccessFullyMapped.i32(i32 71, i32 %17)  ; CheckAccessFullyMapped
  %19 = uitofp i32 %16 to float
  %20 = fadd fast float %5, %19
  %21 = icmp ne i32 %13, 0
  %22 = and i1 %18, %21
  %23 = select i1 %22, float %20, float 0.000000e+00
  call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 0, float %23)  ; StoreOutput
  ret void
}

; Function Attrs: nounwind readonly
declare %dx.types.Handle @dx.op.createHandle(i32, i8, i32, i32, i1) #0

; Function Attrs: nounwind readnone
declare i32 @dx.op.loadInput.i32(i32, i32, i32, i8, i32) #1

; Function Attrs: nounwind readonly
declare %dx.types.ResRet.f32 @dx.op.bufferLoad.f32(i32, %dx.types.Handle, i32, i32) #0

; Function Attrs: nounwind readonly
declare %dx.types.ResRet.i32 @dx.op.bufferLoad.i32(i32, %dx.types.Handle, i32, i32) #0

; Function Attrs: nounwind readonly
declare i1 @dx.op.checkAccessFullyMapped.i32(i32, i32) #0

; Function Attrs: nounwind
declare void @dx.op.storeOutput.f32(i32, i32, i32, i8, float) #2

attributes #0 = { nounwind readonly }
attributes #1 = { nounwind readnone }
attributes #2 = { nounwind }

!llvm.ident = !{!0}
!dx.version = !{!1}
!dx.valver = !{!2}
!dx.shaderModel = !{!3}
!dx.resources = !{!4}
!dx.viewIdState = !{!9}
!dx.entryPoints = !{!10}

!0 = !{!"hlslc 0.1.0"}
!1 = !{i32 1, i32 0}
!2 = !{i32 1, i32 9}
!3 = !{!"ps", i32 6, i32 0}
!4 = !{!5, null, null, null}
!5 = !{!6, !8}
!6 = !{i32 0, %"class.StructuredBuffer<Item>"* undef, !"", i32 0, i32 0, i32 1, i32 12, i32 0, !7}
!7 = !{i32 1, i32 12}
!8 = !{i32 1, %struct.ByteAddressBuffer* undef, !"", i32 0, i32 1, i32 1, i32 11, i32 0, null}
!9 = !{[3 x i32] [i32 1, i32 1, i32 1]}
!10 = !{void ()* @main, !"main", !11, !4, !18}
!11 = !{!12, !16, null}
!12 = !{!13}
!13 = !{i32 0, !"INDEX", i8 5, i8 0, !14, i8 1, i32 1, i8 1, i32 0, i8 0, !15}
!14 = !{i32 0}
!15 = !{i32 3, i32 1}
!16 = !{!17}
!17 = !{i32 0, !"SV_Target", i8 9, i8 16, !14, i8 0, i32 1, i8 1, i32 0, i8 0, !15}
!18 = !{i32 0, i64 4112}
