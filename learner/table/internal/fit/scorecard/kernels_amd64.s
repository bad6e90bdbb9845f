//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// In all three, R8 is a row's size in bytes and BX an offset within a row.

// func scatterAVX(sums, rows []float64, items, bins []int32, width int)
TEXT ·scatterAVX(SB), NOSPLIT, $0-104
	MOVQ sums_base+0(FP), DI
	MOVQ rows_base+24(FP), SI
	MOVQ items_base+48(FP), R9
	MOVQ items_len+56(FP), CX
	MOVQ bins_base+72(FP), R10
	MOVQ width+96(FP), R8
	SHLQ $3, R8
	JMP  more

item:
	MOVL  (R9), AX
	MOVL  (R10)(AX*4), AX
	IMULQ R8, AX
	ADDQ  DI, AX
	XORQ  BX, BX

block:
	VMOVUPD (SI)(BX*1), Y0
	VADDPD  (AX)(BX*1), Y0, Y0
	VMOVUPD Y0, (AX)(BX*1)
	ADDQ    $32, BX
	CMPQ    BX, R8
	JB      block
	ADDQ    R8, SI
	ADDQ    $4, R9

more:
	DECQ CX
	JGE  item
	VZEROUPPER
	RET

// func hessianProductAVX(products, rows []float64, pairs []body.Pair, curvature []float64, width int)
TEXT ·hessianProductAVX(SB), NOSPLIT, $0-104
	MOVQ products_base+0(FP), DI
	MOVQ rows_base+24(FP), SI
	MOVQ pairs_base+48(FP), R9
	MOVQ pairs_len+56(FP), CX
	MOVQ curvature_base+72(FP), R10
	MOVQ width+96(FP), R8
	SHLQ $3, R8
	JMP  more

pair:
	MOVL         kernelPair_First(R9), AX
	MOVL         kernelPair_Second(R9), DX
	IMULQ        R8, AX
	IMULQ        R8, DX
	VBROADCASTSD (R10), Y3
	XORQ         BX, BX

block:
	VMOVUPD (SI)(AX*1), Y0
	VSUBPD  (SI)(DX*1), Y0, Y0
	VMULPD  Y3, Y0, Y0
	VADDPD  (DI)(AX*1), Y0, Y1
	VMOVUPD Y1, (DI)(AX*1)
	VMOVUPD (DI)(DX*1), Y2
	VSUBPD  Y0, Y2, Y2
	VMOVUPD Y2, (DI)(DX*1)
	ADDQ    $32, AX
	ADDQ    $32, DX
	ADDQ    $32, BX
	CMPQ    BX, R8
	JB      block
	ADDQ    $kernelPair__size, R9
	ADDQ    $8, R10

more:
	DECQ CX
	JGE  pair
	VZEROUPPER
	RET

// func estimateAVX(gains, sums []float64, ranges []binRange, width int, share, size float64)
TEXT ·estimateAVX(SB), NOSPLIT, $0-96
	MOVQ   gains_base+0(FP), DI
	MOVQ   sums_base+24(FP), SI
	MOVQ   ranges_base+48(FP), R9
	MOVQ   ranges_len+56(FP), CX
	MOVQ   width+72(FP), R8
	VMOVSD share+80(FP), X6
	VMOVSD size+88(FP), X7
	VXORPD Y5, Y5, Y5
	SHLQ   $3, R8
	JMP    more

range:
	MOVL     binRange_to(R9), AX
	MOVL     binRange_from(R9), DX
	IMULQ    R8, AX
	IMULQ    R8, DX
	ADDQ     SI, AX
	ADDQ     SI, DX
	VMOVUPD  (AX), Y0
	VSUBPD   (DX), Y0, Y0   // slope, own and two products
	VBLENDPD $3, Y5, Y0, Y1
	VMULPD   Y1, Y1, Y1
	MOVQ     $32, BX
	JMP      blocks

block:
	VMOVUPD (AX)(BX*1), Y2
	VSUBPD  (DX)(BX*1), Y2, Y2
	VMULPD  Y2, Y2, Y2
	VADDPD  Y2, Y1, Y1
	ADDQ    $32, BX

blocks:
	CMPQ         BX, R8
	JB           block
	VEXTRACTF128 $1, Y1, X2
	VADDPD       X2, X1, X1
	VUNPCKHPD    X1, X1, X2
	VADDSD       X2, X1, X1 // explained
	VUNPCKHPD    X0, X0, X3 // own
	VSUBSD       X1, X3, X1
	VMAXSD       X5, X1, X1
	VMULSD       X6, X3, X3
	VADDSD       X3, X1, X1
	VADDSD       X7, X1, X1
	VMULSD       X0, X0, X0
	VDIVSD       X1, X0, X0
	VMOVSD       X0, (DI)
	ADDQ         $binRange__size, R9
	ADDQ         $8, DI

more:
	DECQ CX
	JGE  range
	VZEROUPPER
	RET
