; 2168 bytes, d63df1b4f4a109d6
;
; Note: shader requires additional functionality:
;       Use native low precision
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
; shader hash: 5f8b724f36078e7c905e500a7ef36828
;
; Buffer Definitions:
;
; Resource bind info for Halves
; {
;
;   half2 $Element;                                   ; Offset:    0 Size:     4
;
; }
;
;
; Resource Bindings:
;
; Name                                 Type  Format         Dim      ID      HLSL Bind  Count
; ------------------------------ ---------- ------- ----------- ------- -------------- ------
; Halves                                UAV  struct         r/w      U0             u0     1
;
; code without its bindings: bcde8b1c48695a81a30029b7fae612bf
target datalayout = "e-m:e-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64"
target triple = "dxil-ms-dx"

%dx.types.Handle = type { i8* }
%dx.types.ResRet.f16 = type { half, half, half, half, i32 }
%"class.RWStructuredBuffer<vector<half, 2> >" = type { <2 x half> }

define void @main() {
  %1 = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 1, i32 0, i32 0, i1 false)  ; CreateHandle
  %2 = call i32 @dx.op.threadId.i32(i32 93, i32 0)  ; ThreadId
  %3 = call %dx.types.ResRet.f16 @dx.op.rawBufferLoad.f16(i32 139, %dx.types.Handle %1, i32 %2, i32 0, i8 3, i32 2)  ; RawBufferLoad
  %4 = extractvalue %dx.types.ResRet.f16 %3, 0
  %5 = extractvalue %dx.types.ResRet.f16 %3, 1
  %6 = fmul fast half %5, 0xH3800
  %7 = fmul fast half %4, 0xH3800
  %8 = trunc i32 %2 to i16
  %9 = sitofp i16 %8 to half
  %10 = fadd fast half %6, %9
  %11 = fadd fast half %7, %9
  call void @dx.op.rawBufferStore.f16(i32 140, %dx.types.Handle %1, i32 %2, i32 0, half %10, half %11, half undef, half undef, i8 3, i32 2)  ; RawBufferStore
  ret void
}

; Function Attrs: nounwind readonly
declare %dx.types.Handle @dx.op.createHandle(i32, i8, i32, i32, i1) #0

; Function Attrs: nounwind readnone
declare i32 @dx.op.threadId.i32(i32, i32) #1

; Function Attrs: nounwind readonly
declare %dx.types.ResRet.f16 @dx.op.rawBufferLoad.f16(i32, %dx.types.Handle, i32, i32, i8, i32) #0

; Function Attrs: nounwind
declare void @dx.op.rawBufferStore.f16(i32, %dx.types.Handle, i32, i32, half, half, half, half, i8, i32) #2

attributes #0 = { nounwind readonly }
attributes #1 = { nounwind readnone }
attributes #2 = { nounwind }

!llvm.ident = !{!0}
!dx.version = !{!1}
!dx.valver = !{!2}
!dx.shaderModel = !{!3}
!dx.resources = !{!4}
!dx.entryPoints = !{!8}

!0 = !{!"hlslc 0.1.0"}
!1 = !{i32 1, i32 2}
!2 = !{i32 1, i32 9}
!3 = !{!"cs", i32 6, i32 2}
!4 = !{null, !5, null, null}
!5 = !{!6}
!6 = !{i32 0, %"class.RWStructuredBuffer<vector<half, 2> >"* undef, !"", i32 0, i32 0, i32 1, i32 12, i1 false, i1 false, i1 false, !7}
!7 = !{i32 1, i32 4}
!8 = !{void ()* @main, !"main", null, !4, !9}
!9 = !{i32 0, i64 8388656, i32 4, !10}
!10 = !{i32 1, i32 1, i32 1}
