//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// The number of ones in each value of a nibble, and the mask of a byte's low nibble.
DATA nibbles<>+0(SB)/8, $0x0302020102010100
DATA nibbles<>+8(SB)/8, $0x0403030203020201
DATA nibbles<>+16(SB)/8, $0x0f0f0f0f0f0f0f0f
GLOBL nibbles<>(SB), RODATA|NOPTR, $24

// LOCATE points reg at the row whose number is at offset(SI).
#define LOCATE(offset, reg) \
	MOVL  offset(SI), reg; \
	IMULQ R13, reg; \
	CMPQ  reg, size+32(FP); \
	JAE   outside; \
	LEAQ  (BX)(reg*8), reg

// WEIGH adds four words of a row to sum. Y4 and Y5 hold the mask's low and high nibbles, Y6 the weights.
#define WEIGH(row, sum) \
	VMOVDQU  (row)(AX*8), Y7; \
	VPSRLW   $4, Y7, Y8; \
	VPAND    Y4, Y7, Y7; \
	VPAND    Y5, Y8, Y8; \
	VPSHUFB  Y7, Y14, Y7; \
	VPSHUFB  Y8, Y14, Y8; \
	VPADDB   Y8, Y7, Y7; \
	VPSADBW  Y12, Y7, Y7; \
	VPMULUDQ Y6, Y7, Y7; \
	VPADDQ   Y7, sum, sum

// func weighAVX2(sums *int64, rows *int32, n int, cells *uint64, size int, mask *uint64, weights *int64, words int) bool
TEXT ·weighAVX2(SB), NOSPLIT, $0-65
	MOVQ           sums+0(FP), DI
	MOVQ           rows+8(FP), SI
	MOVQ           n+16(FP), CX
	MOVQ           cells+24(FP), BX
	MOVQ           mask+40(FP), DX
	MOVQ           weights+48(FP), R12
	MOVQ           words+56(FP), R13
	VBROADCASTI128 nibbles<>+0(SB), Y14
	VPBROADCASTQ   nibbles<>+16(SB), Y13
	VPXOR          Y12, Y12, Y12

fourRows:
	LOCATE(0, R8)
	LOCATE(4, R9)
	LOCATE(8, R10)
	LOCATE(12, R11)
	VPXOR Y0, Y0, Y0
	VPXOR Y1, Y1, Y1
	VPXOR Y2, Y2, Y2
	VPXOR Y3, Y3, Y3
	XORQ  AX, AX

fourWords:
	VMOVDQU (DX)(AX*8), Y4
	VMOVDQU (R12)(AX*8), Y6
	VPSRLW  $4, Y4, Y5
	VPAND   Y13, Y4, Y4
	VPAND   Y13, Y5, Y5
	WEIGH(R8, Y0)
	WEIGH(R9, Y1)
	WEIGH(R10, Y2)
	WEIGH(R11, Y3)
	ADDQ    $4, AX
	CMPQ    AX, R13
	JB      fourWords

	// Add across each of Y0 to Y3, into one lane each of Y0.
	VPUNPCKLQDQ Y1, Y0, Y4
	VPUNPCKHQDQ Y1, Y0, Y0
	VPUNPCKLQDQ Y3, Y2, Y5
	VPUNPCKHQDQ Y3, Y2, Y2
	VPADDQ      Y4, Y0, Y0
	VPADDQ      Y5, Y2, Y2
	VPERM2I128  $0x21, Y2, Y0, Y4
	VPBLENDD    $0xf0, Y2, Y0, Y0
	VPADDQ      Y4, Y0, Y0
	VMOVDQU     Y0, (DI)

	// Advance by four rows, or by fewer at the end, where the last round overlaps the one before.
	SUBQ    $4, CX
	JZ      done
	MOVQ    $4, AX
	CMPQ    CX, AX
	CMOVQLT CX, AX
	LEAQ    (SI)(AX*4), SI
	LEAQ    (DI)(AX*8), DI
	SUBQ    AX, CX
	ADDQ    $4, CX
	JMP     fourRows

done:
	VZEROUPPER
	MOVB $1, ret+64(FP)
	RET

outside:
	VZEROUPPER
	MOVB $0, ret+64(FP)
	RET

// func extractBMI2(dst, src *uint64, steps *step, n int)
TEXT ·extractBMI2(SB), NOSPLIT, $0-32
	MOVQ dst+0(FP), DI
	MOVQ src+8(FP), SI
	MOVQ steps+16(FP), BX
	MOVQ n+24(FP), CX

next:
	MOVL  step_from(BX), R8
	MOVL  step_to(BX), R9
	MOVQ  step_shift(BX), R10
	MOVQ  (SI)(R8*8), DX
	PEXTQ step_mask(BX), DX, DX
	SHLXQ R10, DX, DX
	ANDQ  step_carry(BX), AX
	ORQ   DX, AX
	MOVQ  AX, (DI)(R9*8)
	ADDQ  $step__size, BX
	DECQ  CX
	JNZ   next
	RET
