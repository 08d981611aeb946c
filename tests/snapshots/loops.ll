; 2156 bytes, 031579115e44162d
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
; shader hash: 92bf3673860456a781d37e33bcb0bf0d
;
; Buffer Definitions:
;
; Resource bind info for Values
; {
;
;   uint $Element;                                    ; Offset:    0 Size:     4
;
; }
;
;
; Resource Bindings:
;
; Name                                 Type  Format         Dim      ID      HLSL Bind  Count
; ------------------------------ ---------- ------- ----------- ------- -------------- ------
; Values                                UAV  struct         r/w      U0             u0     1
;
; code without its bindings: 732a2d55ab52c97b53bda3820946e2bc
target datalayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
target triple = "dxil-ms-dx"

%dx.types.Handle = type { i8* }
%dx.types.ResRet.i32 = type { i32, i32, i32, i32, i32 }
%"class.RWStructuredBuffer<uint>" = type { i32 }

define void @main() {
  %1 = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 1, i32 0, i32 0, i1 false)  ; CreateHandle
  %2 = call i32 @dx.op.groupId.i32(i32 94, i32 0)  ; GroupId
  %3 = icmp ne i32 %2, 0
  br i1 %3, label %4, label %20

; <label>:4
  br label %5

; <label>:5
  %6 = phi i32 [ 0, %4 ], [ %15, %17 ]
  %7 = call %dx.types.ResRet.i32 @dx.op.bufferLoad.i32(i32 68, %dx.types.Handle %1, i32 %6, i32 0)  ; BufferLoad
  %8 = extractvalue %dx.types.ResRet.i32 %7, 0
  %9 = icmp eq i32 %8, 0
  br i1 %9, label %14, label %10

; <label>:10
  %11 = icmp ugt i32 %8, 100
  br i1 %11, label %18, label %12

; <label>:12
  %13 = mul i32 %8, 3
  call void @dx.op.bufferStore.i32(i32 69, %dx.types.Handle %1, i32 %6, i32 0, i32 %13, i32 undef, i32 undef, i32 undef, i8 1)  ; BufferStore
  br label %14

; <label>:14
  %15 = add i32 %6, 1
  %16 = icmp ugt i32 %2, %15
  br i1 %16, label %17, label %18

; <label>:17
  br label %5

; <label>:18
  %19 = phi i1 [ true, %10 ], [ false, %14 ]
  br i1 %19, label %21, label %20

; <label>:20
  call void @dx.op.bufferStore.i32(i32 69, %dx.types.Handle %1, i32 %2, i32 0, i32 0, i32 undef, i32 undef, i32 undef, i8 1)  ; BufferStore
  br label %21

; <label>:21
  ret void
}

; Function Attrs: nounwind readonly
declare %dx.types.Handle @dx.op.createHandle(i32, i8, i32, i32, i1) #0

; Function Attrs: nounwind readnone
declare i32 @dx.op.groupId.i32(i32, i32) #1

; Function Attrs: nounwind readonly
declare %dx.types.ResRet.i32 @dx.op.bufferLoad.i32(i32, %dx.types.Handle, i32, i32) #0

; Function Attrs: nounwind
declare void @dx.op.bufferStore.i32(i32, %dx.types.Handle, i32, i32, i32, i32, i32, i32, i8) #2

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
!1 = !{i32 1, i32 0}
!2 = !{i32 1, i32 9}
!3 = !{!"cs", i32 6, i32 0}
!4 = !{null, !5, null, null}
!5 = !{!6}
!6 = !{i32 0, %"class.RWStructuredBuffer<uint>"* undef, !"", i32 0, i32 0, i32 1, i32 12, i1 false, i1 false, i1 false, !7}
!7 = !{i32 1, i32 4}
!8 = !{void ()* @main, !"main", null, !4, !9}
!9 = !{i32 0, i64 16, i32 4, !10}
!10 = !{i32 1, i32 1, i32 1}
