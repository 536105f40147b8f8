	.size	load, .-load
	.section	.text.fill,"ax",@progbits
	.align	2
	.type	fill, @function
fill:
|(insn 2 35 3 (set (reg/v/f:SI 8 %a0 [orig:32 to ] [32])
|        (mem/f/c:SI (plus:SI (reg/f:SI 15 %sp)
|                (const_int 4 [0x4])) [7 to+0 S4 A32])) "tests/sources/unaligned.c":32:58 55 {*movsi_m68k2}
|     (expr_list:REG_EQUIV (mem/f/c:SI (plus:SI (reg/f:SI 15 %sp)
|                (const_int 4 [0x4])) [7 to+0 S4 A32])
|        (nil)))
	move.l 4(%sp),%a0	| 2	[c=8]  *movsi_m68k2/0
|(insn 3 2 4 (set (reg/v:SI 1 %d1 [orig:33 value ] [33])
|        (mem/c:SI (plus:SI (reg/f:SI 15 %sp)
|                (const_int 8 [0x8])) [4 value+0 S4 A32])) "tests/sources/unaligned.c":32:58 55 {*movsi_m68k2}
|     (expr_list:REG_EQUIV (mem/c:SI (plus:SI (reg/f:SI 15 %sp)
|                (const_int 8 [0x8])) [4 value+0 S4 A32])
|        (nil)))
	move.l 8(%sp),%d1	| 3	[c=8]  *movsi_m68k2/0
|(insn 4 3 5 (set (reg/v:SI 9 %a1 [orig:34 count ] [34])
|        (mem/c:SI (plus:SI (reg/f:SI 15 %sp)
|                (const_int 12 [0xc])) [4 count+0 S4 A32])) "tests/sources/unaligned.c":32:58 55 {*movsi_m68k2}
|     (expr_list:REG_EQUIV (mem/c:SI (plus:SI (reg/f:SI 15 %sp)
|                (const_int 12 [0xc])) [4 count+0 S4 A32])
|        (nil)))
	move.l 12(%sp),%a1	| 4	[c=8]  *movsi_m68k2/0
|(insn 34 5 8 (set (reg/v:SI 0 %d0 [orig:31 count ] [31])
|        (reg/v:SI 9 %a1 [orig:34 count ] [34])) "tests/sources/unaligned.c":32:72 54 {*movsi_m68k}
|     (nil))
	move.l %a1,%d0	| 34	[c=4]  *movsi_m68k/0
|(insn 8 34 9 (set (reg/v:SI 0 %d0 [orig:31 count ] [31])
|        (plus:SI (reg/v:SI 0 %d0 [orig:31 count ] [31])
|            (const_int -1 [0xffffffffffffffff]))) "tests/sources/unaligned.c":32:72 150 {*addsi3_internal}
|     (nil))
	subq.l #1,%d0	| 8	[c=4]  *addsi3_internal/3
|(jump_insn 9 8 14 (set (pc)
|        (if_then_else (eq (reg/v:SI 9 %a1 [orig:34 count ] [34])
|                (const_int 0 [0]))
|            (label_ref:SI 18)
|            (pc))) "tests/sources/unaligned.c":32:67 8 {cbranchsi4_insn}
|     (expr_list:REG_DEAD (reg/v:SI 9 %a1 [orig:34 count ] [34])
|        (int_list:REG_BR_PROB 118111604 (nil)))
| -> 18)
	cmp.w #0,%a1	| 9	[c=15]  cbranchsi4_insn/0
	jeq .L8	
.L10:
|(insn 11 10 13 (set (mem:SI (post_inc:SI (reg/v/f:SI 8 %a0 [orig:32 to ] [32])) [0 MEM <unsigned int> [(char * {ref-all})to_15]+0 S4 A8])
|        (reg/v:SI 1 %d1 [orig:33 value ] [33])) "tests/sources/unaligned.c":32:85 55 {*movsi_m68k2}
|     (expr_list:REG_INC (reg/v/f:SI 8 %a0 [orig:32 to ] [32])
|        (nil)))
	move.l %d1,(%a0)+	| 11	[c=4]  *movsi_m68k2/0
|(jump_insn 15 13 18 (parallel [
|            (set (pc)
|                (if_then_else (ne (reg/v:SI 0 %d0 [orig:31 count ] [31])
|                        (const_int 0 [0]))
|                    (label_ref:SI 14)
|                    (pc)))
|            (set (reg/v:SI 0 %d0 [orig:31 count ] [31])
|                (plus:SI (reg/v:SI 0 %d0 [orig:31 count ] [31])
|                    (const_int -1 [0xffffffffffffffff])))
|        ]) "tests/sources/unaligned.c":32:67 387 {*dbne_si}
|     (int_list:REG_BR_PROB 955630228 (nil))
| -> 14)
	dbra %d0,.L10	| 15	[c=0]  *dbne_si
	clr.w %d0
	subq.l #1,%d0
	jcc .L10
.L8:
|(insn 37 36 38 (unspec_volatile [
|            (const_int 0 [0])
|        ] 0) "tests/sources/unaligned.c":32:118 396 {blockage}
|     (nil))
|(jump_insn 38 37 39 (return) "tests/sources/unaligned.c":32:118 398 {*return}
|     (nil)
| -> return)
	rts		| 38	[c=0]  *return
	.size	fill, .-fill
	.section	.text.overlap,"ax",@progbits
	.align	2
	.size	update, .-update
	.section	.text.counts_down,"ax",@progbits
	.align	2
	.type	counts_down, @function
counts_down:
|(insn 2 29 3 (set (reg/v/f:SI 8 %a0 [orig:34 p ] [34])
|        (mem/f/c:SI (plus:SI (reg/f:SI 15 %sp)
|                (const_int 4 [0x4])) [14 p+0 S4 A32])) "tests/sources/unaligned.c":39:35 55 {*movsi_m68k2}
|     (expr_list:REG_EQUIV (mem/f/c:SI (plus:SI (reg/f:SI 15 %sp)
|                (const_int 4 [0x4])) [14 p+0 S4 A32])
|        (nil)))
	move.l 4(%sp),%a0	| 2	[c=8]  *movsi_m68k2/0
|(insn 28 3 8 (set (reg:SI 0 %d0 [orig:32 _2 ] [32])
|        (mem:SI (plus:SI (reg/v/f:SI 8 %a0 [orig:34 p ] [34])
|                (const_int 2 [0x2])) [4 p_5(D)->word+0 S4 A8])) "tests/sources/unaligned.c":39:41 54 {*movsi_m68k}
|     (nil))
	move.l 2(%a0),%d0	| 28	[c=8]  *movsi_m68k/0
|(insn 8 28 9 (set (reg:SI 0 %d0 [orig:32 _2 ] [32])
|        (plus:SI (reg:SI 0 %d0 [orig:32 _2 ] [32])
|            (const_int -1 [0xffffffffffffffff]))) "tests/sources/unaligned.c":39:41 150 {*addsi3_internal}
|     (nil))
	subq.l #1,%d0	| 8	[c=4]  *addsi3_internal/3
|(insn 9 8 10 (set (mem:SI (plus:SI (reg/v/f:SI 8 %a0 [orig:34 p ] [34])
|                (const_int 2 [0x2])) [4 p_5(D)->word+0 S4 A8])
|        (reg:SI 0 %d0 [orig:32 _2 ] [32])) "tests/sources/unaligned.c":39:40 55 {*movsi_m68k2}
|     (expr_list:REG_DEAD (reg/v/f:SI 8 %a0 [orig:34 p ] [34])
|        (nil)))
	move.l %d0,2(%a0)	| 9	[c=4]  *movsi_m68k2/0
|(jump_insn 10 9 11 (set (pc)
|        (if_then_else (ne (reg:SI 0 %d0 [orig:32 _2 ] [32])
|                (const_int 0 [0]))
|            (label_ref:SI 23)
|            (pc))) "tests/sources/unaligned.c":39:40 8 {cbranchsi4_insn}
|     (expr_list:REG_DEAD (reg:SI 0 %d0 [orig:32 _2 ] [32])
|        (int_list:REG_BR_PROB 365072228 (nil)))
| -> 23)
	jne .L24		| 10	[c=15]  cbranchsi4_insn/0
|(insn 5 11 18 (set (reg:SI 0 %d0 [orig:33 <retval> ] [33])
|        (const_int 9 [0x9])) "tests/sources/unaligned.c":39:69 55 {*movsi_m68k2}
|     (expr_list:REG_EQUAL (const_int 9 [0x9])
|        (nil)))
	moveq #9,%d0	| 5	[c=4]  *movsi_m68k2/1
|(insn 31 30 32 (unspec_volatile [
|            (const_int 0 [0])
|        ] 0) "tests/sources/unaligned.c":39:72 396 {blockage}
|     (nil))
|(jump_insn 32 31 33 (return) "tests/sources/unaligned.c":39:72 398 {*return}
|     (nil)
| -> return)
	rts		| 32	[c=0]  *return
.L24:
|(insn 4 22 37 (set (reg:SI 0 %d0 [orig:33 <retval> ] [33])
|        (const_int 5 [0x5])) "tests/sources/unaligned.c":39:59 55 {*movsi_m68k2}
|     (expr_list:REG_EQUAL (const_int 5 [0x5])
|        (nil)))
	moveq #5,%d0	| 4	[c=4]  *movsi_m68k2/1
|(insn 39 38 40 (unspec_volatile [
|            (const_int 0 [0])
|        ] 0) "tests/sources/unaligned.c":39:72 396 {blockage}
|     (nil))
|(jump_insn 40 39 43 (return) "tests/sources/unaligned.c":39:72 398 {*return}
|     (nil)
| -> return)
	rts		| 40	[c=0]  *return
	.size	counts_down, .-counts_down
	.section	.text.stores_and_tests,"ax",@progbits
	.align	2
	.size	stores_and_tests, .-stores_and_tests
	.section	.text.same,"ax",@progbits
	.align	2
	.type	same, @function
same:
|(insn 18 4 19 (set (reg/v/f:SI 9 %a1 [orig:35 a ] [35])
|        (mem/f/c:SI (plus:SI (reg/f:SI 15 %sp)
|                (const_int 4 [0x4])) [14 a+0 S4 A32])) "tests/sources/unaligned.c":41:68 55 {*movsi_m68k2}
|     (expr_list:REG_EQUIV (mem/f/c:SI (plus:SI (reg/f:SI 15 %sp)
|                (const_int 4 [0x4])) [14 a+0 S4 A32])
|        (nil)))
	move.l 4(%sp),%a1	| 18	[c=8]  *movsi_m68k2/0
|(insn 19 18 22 (set (reg/v/f:SI 8 %a0 [orig:36 b ] [36])
|        (mem/f/c:SI (plus:SI (reg/f:SI 15 %sp)
|                (const_int 8 [0x8])) [14 b+0 S4 A32])) "tests/sources/unaligned.c":41:68 55 {*movsi_m68k2}
|     (expr_list:REG_EQUIV (mem/f/c:SI (plus:SI (reg/f:SI 15 %sp)
|                (const_int 8 [0x8])) [14 b+0 S4 A32])
|        (nil)))
	move.l 8(%sp),%a0	| 19	[c=8]  *movsi_m68k2/0
|(insn 22 19 7 (set (reg:SI 9 %a1)
|        (mem:SI (plus:SI (reg/v/f:SI 9 %a1 [orig:35 a ] [35])
|                (const_int 2 [0x2])) [4 a_5(D)->word+0 S4 A8])) "tests/sources/unaligned.c":41:68 54 {*movsi_m68k}
|     (nil))
	move.l 2(%a1),%a1	| 22	[c=8]  *movsi_m68k/0
|(insn 7 22 8 (set (reg:QI 0 %d0 [39])
|        (eq:QI (reg:SI 9 %a1)
|            (mem:SI (plus:SI (reg/v/f:SI 8 %a0 [orig:36 b ] [36])
|                    (const_int 2 [0x2])) [4 b_6(D)->word+0 S4 A8]))) "tests/sources/unaligned.c":41:68 20 {cstoresi4_insn}
|     (expr_list:REG_DEAD (reg:SI 9 %a1)
|        (expr_list:REG_DEAD (reg/v/f:SI 8 %a0 [orig:36 b ] [36])
|            (nil))))
	cmp.l 2(%a0),%a1	| 7	[c=12]  cstoresi4_insn/0
	seq %d0	
|(insn 8 7 9 (set (reg:HI 0 %d0 [40])
|        (sign_extend:HI (reg:QI 0 %d0 [39]))) "tests/sources/unaligned.c":41:68 97 {extendqihi2}
|     (nil))
	ext.w %d0	| 8	[c=4]  extendqihi2
|(insn 9 8 10 (set (reg:SI 0 %d0 [38])
|        (sign_extend:SI (reg:HI 0 %d0 [40]))) "tests/sources/unaligned.c":41:68 96 {*68k_extendhisi2}
|     (nil))
	ext.l %d0	| 9	[c=4]  *68k_extendhisi2/0
|(insn 15 10 16 (set (reg/i:SI 0 %d0)
|        (neg:SI (reg:SI 0 %d0 [38]))) "tests/sources/unaligned.c":41:80 275 {negsi2_internal}
|     (nil))
	neg.l %d0	| 15	[c=4]  negsi2_internal
|(insn 25 24 26 (unspec_volatile [
|            (const_int 0 [0])
|        ] 0) "tests/sources/unaligned.c":41:80 396 {blockage}
|     (nil))
|(jump_insn 26 25 27 (return) "tests/sources/unaligned.c":41:80 398 {*return}
|     (nil)
| -> return)
	rts		| 26	[c=0]  *return
	.size	same, .-same
	.section	.text.follows,"ax",@progbits
	.align	2
	.size	follows, .-follows
	.section	.text.indexed,"ax",@progbits
	.align	2
	.type	indexed, @function
indexed:
|(insn 20 4 7 (set (reg:SI 8 %a0 [38])
|        (mem/c:SI (plus:SI (reg/f:SI 15 %sp)
|                (const_int 8 [0x8])) [4 index+0 S4 A32])) 54 {*movsi_m68k}
|     (nil))
	move.l 8(%sp),%a0	| 20	[c=8]  *movsi_m68k/0
|(insn 7 20 8 (set (reg:SI 8 %a0 [38])
|        (plus:SI (reg:SI 8 %a0 [38])
|            (reg:SI 8 %a0))) 150 {*addsi3_internal}
|     (nil))
	add.l %a0,%a0	| 7	[c=4]  *addsi3_internal/1
|(insn 8 7 9 (set (reg:SI 8 %a0 [39])
|        (plus:SI (reg:SI 8 %a0 [38])
|            (reg:SI 8 %a0 [38]))) 150 {*addsi3_internal}
|     (nil))
	add.l %a0,%a0	| 8	[c=4]  *addsi3_internal/1
|(insn 9 8 10 (set (reg/f:SI 8 %a0 [orig:34 _9 ] [34])
|        (plus:SI (reg:SI 8 %a0 [39])
|            (mem/f/c:SI (plus:SI (reg/f:SI 15 %sp)
|                    (const_int 4 [0x4])) [14 p+0 S4 A32]))) 150 {*addsi3_internal}
|     (nil))
	add.l 4(%sp),%a0	| 9	[c=12]  *addsi3_internal/4
|(insn 10 9 21 (set (reg:SI 0 %d0 [orig:35 <retval> ] [35])
|        (mem:SI (plus:SI (reg/f:SI 8 %a0 [orig:34 _9 ] [34])
|                (const_int 125 [0x7d])) [6 MEM <uint32_t> [(struct Packed *)_9 + 125B]+0 S4 A8])) "tests/sources/unaligned.c":43:62 55 {*movsi_m68k2}
|     (nil))
	move.l 125(%a0),%d0	| 10	[c=8]  *movsi_m68k2/0
|(insn 21 10 11 (set (reg:SI 1 %d1)
|        (reg:SI 0 %d0 [orig:35 <retval> ] [35])) "tests/sources/unaligned.c":43:69 54 {*movsi_m68k}
|     (nil))
	move.l %d0,%d1	| 21	[c=4]  *movsi_m68k/0
|(insn 11 21 22 (set (reg:SI 1 %d1)
|        (plus:SI (reg:SI 1 %d1)
|            (const_int 1 [0x1]))) "tests/sources/unaligned.c":43:69 150 {*addsi3_internal}
|     (nil))
	addq.l #1,%d1	| 11	[c=4]  *addsi3_internal/3
|(insn 22 11 16 (set (mem:SI (plus:SI (reg/f:SI 8 %a0 [orig:34 _9 ] [34])
|                (const_int 125 [0x7d])) [6 MEM <uint32_t> [(struct Packed *)_9 + 125B]+0 S4 A8])
|        (reg:SI 1 %d1)) "tests/sources/unaligned.c":43:69 54 {*movsi_m68k}
|     (expr_list:REG_DEAD (reg/f:SI 8 %a0 [orig:34 _9 ] [34])
|        (expr_list:REG_DEAD (reg:SI 1 %d1)
|            (nil))))
	move.l %d1,125(%a0)	| 22	[c=4]  *movsi_m68k/0
|(insn 25 24 26 (unspec_volatile [
|            (const_int 0 [0])
|        ] 0) "tests/sources/unaligned.c":43:73 396 {blockage}
|     (nil))
|(jump_insn 26 25 27 (return) "tests/sources/unaligned.c":43:73 398 {*return}
|     (nil)
| -> return)
	rts		| 26	[c=0]  *return
	.size	indexed, .-indexed
	.size	main, .-main
	.section	.bss.arena,"aw",@nobits
	.align	2
	.type	arena, @object
	.size	arena, 177
arena:
	.zero	177
	.ident	"GCC: (Debian 12.2.0-13) 12.2.0"
	.section	.note.GNU-stack,"",@progbits
