# void call_and_dump(void *function, void *const arguments[5], void *dump, int wide)
# Writes the call-clobbered registers after the call: rcx to r11, then with `wide` k0-7 and zmm0-31, or else xmm0-15.
.globl call_and_dump
call_and_dump:
  push %rbx
  push %r12
  push %rax
  mov %rdx, %rbx
  mov %ecx, %r12d
  test %ecx, %ecx
  jz 1f
  # What the caller left in registers that the path does not use may stay.
.irp n,0,1,2,3,4,5,6,7
  kxorw %k\n, %k\n, %k\n
.endr
.irp n,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31
  vpxord %xmm\n, %xmm\n, %xmm\n
.endr
  vzeroall
1:
  mov %rdi, %rax
  mov %rsi, %r11
  mov (%r11), %rdi
  mov 8(%r11), %rsi
  mov 16(%r11), %rdx
  mov 24(%r11), %rcx
  mov 32(%r11), %r8
  call *%rax
.irp r,rcx,rdx,rsi,rdi,r8,r9,r10,r11
  mov %\r, (%rbx)
  add $8, %rbx
.endr
.irp n,0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15
  movups %xmm\n, 64+64*\n(%rbx)
.endr
  test %r12d, %r12d
  jz 1f
.irp n,0,1,2,3,4,5,6,7
  kmovq %k\n, 8*\n(%rbx)
.endr
.irp n,0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31
  vmovups %zmm\n, 64+64*\n(%rbx)
.endr
  vzeroupper
1:
  pop %rax
  pop %r12
  pop %rbx
  ret
.section .note.GNU-stack, "", @progbits
