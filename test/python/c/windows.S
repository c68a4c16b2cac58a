# uint64_t guarded_call(const call *next)
# Makes the call with `given` in the registers that Windows says it must save, and puts what they then hold
# in `left`. It adds `trap_flag` to the flags for the length of the call.
.globl guarded_call, guarded_return
guarded_call:
.irp r,rbx,rbp,rsi,rdi,r12,r13,r14,r15
  push %\r
.endr
  sub $296, %rsp
.irp n,6,7,8,9,10,11,12,13,14,15
  movaps %xmm\n, 32+16*\n(%rsp)
  movups given-96+16*\n(%rip), %xmm\n
.endr
.set at, 160
.irp r,rbx,rbp,rsi,rdi,r12,r13,r14,r15
  mov given+at(%rip), %\r
.set at, at + 8
.endr
  mov %rsp, given+at(%rip)
.irp n,4,5,6,7,8,9,10,11,12,13,14
  mov 8+8*\n(%rcx), %rax
  mov %rax, 8*\n(%rsp)
.endr
  mov (%rcx), %rax
  mov 16(%rcx), %rdx
  mov 24(%rcx), %r8
  mov 32(%rcx), %r9
  mov 8(%rcx), %rcx
  mov trap_flag(%rip), %r10
  pushf
  or %r10, (%rsp)
  popf
  call *%rax
guarded_return:
.set at, 160
.irp r,rbx,rbp,rsi,rdi,r12,r13,r14,r15,rsp
  mov %\r, left+at(%rip)
.set at, at + 8
.endr
.irp n,6,7,8,9,10,11,12,13,14,15
  movups %xmm\n, left-96+16*\n(%rip)
  movaps 32+16*\n(%rsp), %xmm\n
.endr
  add $296, %rsp
.irp r,r15,r14,r13,r12,rdi,rsi,rbp,rbx
  pop %\r
.endr
  ret
