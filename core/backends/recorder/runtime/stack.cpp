// Fills each function's frame with the pattern before the function sets it up, so that an unset local variable can be
// told. The compiler's own filling has a fixed pattern, 0xFE in every byte, which is also an ordinary value.
#include "core/backends/recorder/runtime/protocol.hpp"

static_assert(offsetof(pitchlab::protocol::Settings, unwritten) == 0);

// The frame's size is in the prologue that follows the call: push %rbp, mov %rsp,%rbp, perhaps more pushes, and then a
// subtraction from %rsp. Another 64 bytes cover the pushes. A function without a subtraction calls nothing, and
// is let go at once, since it may be called very often and hands nothing to CUDA. Every register that may hold an
// argument is kept, and the stack cannot be used for that, so %rax and %rcx wait in %xmm8 and %xmm9.
asm(R"(
  .pushsection .text
  .globl __fentry__
  .type __fentry__, @function
__fentry__:
  .cfi_startproc
  movq (%rsp), %r11
  cmpw $0x8948, 4(%r11)     # The first argument is stored straight away.
  jne .Lmeasure
  ret
.Lmeasure:
  movq %rax, %xmm8
  movq %rcx, %xmm9
  xorl %ecx, %ecx
  cmpl $0xE5894855, (%r11)
  jne .Lfill
  addq $3, %r11
.Lnext:
  incq %r11
  movl (%r11), %eax
  cmpb $0x41, %al           # The prefix of push %r8 to %r15.
  je .Lnext
  andb $0xF8, %al
  cmpb $0x50, %al           # push
  je .Lnext
  movl (%r11), %eax
  andl $0xFFFFFF, %eax
  cmpl $0xEC8148, %eax      # sub $imm32, %rsp
  jne .Lsmall
  movl 3(%r11), %ecx
.Lsmall:
  cmpl $0xEC8348, %eax      # sub $imm8, %rsp
  jne .Ladded
  movzbl 3(%r11), %ecx
.Ladded:
  cmpl $0xC48348, %eax      # add $-128, %rsp
  jne .Lfill
  movl $128, %ecx
.Lfill:
  movl pitchlabSettings(%rip), %eax
  movd %eax, %xmm10
  pshufd $0, %xmm10, %xmm10
  leaq -64(%rsp), %r11
  subq %rcx, %r11
  movq %rsp, %rax
.Lstore:
  subq $32, %rax
  movups %xmm10, (%rax)
  movups %xmm10, 16(%rax)
  cmpq %r11, %rax
  ja .Lstore
  movq %xmm8, %rax
  movq %xmm9, %rcx
  ret
  .cfi_endproc
  .size __fentry__, . - __fentry__
  .popsection
)");
