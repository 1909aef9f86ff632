#include "textflag.h"

DATA lowBits<>+0(SB)/8, $0x0f0f0f0f0f0f0f0f
GLOBL lowBits<>(SB), RODATA|NOPTR, $8

// func classifyAVX2(table *[16]byte, data *byte, masks *uint64, n, ahead, pace int)
TEXT ·classifyAVX2(SB), NOSPLIT, $0-48
	MOVQ table+0(FP), AX
	MOVQ data+8(FP), SI
	MOVQ masks+16(FP), DI
	MOVQ n+24(FP), CX
	MOVQ ahead+32(FP), R8
	MOVQ pace+40(FP), R9
	ADDQ SI, R8
	VBROADCASTI128 (AX), Y0
	VPBROADCASTQ lowBits<>(SB), Y1

loop:
	PREFETCHT0 (R8) // The processor does not look past a page by itself.
	ADDQ      R9, R8
	VMOVDQU   (SI), Y2
	VMOVDQU   32(SI), Y3
	VPAND     Y1, Y2, Y4 // b & 15
	VPAND     Y1, Y3, Y5
	VPSHUFB   Y4, Y0, Y4 // table[b & 15]
	VPSHUFB   Y5, Y0, Y5
	VPCMPEQB  Y2, Y4, Y4 // table[b & 15] == b
	VPCMPEQB  Y3, Y5, Y5
	VPMOVMSKB Y4, AX     // one bit for each byte
	VPMOVMSKB Y5, BX
	SHLQ      $32, BX
	ORQ       BX, AX
	MOVQ      AX, (DI)
	ADDQ      $64, SI
	ADDQ      $8, DI
	DECQ      CX
	JNZ       loop

	VZEROUPPER
	RET
