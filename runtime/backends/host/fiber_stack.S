/* void fiber_stack_switch(void **save, void *resume)
 *     Pushes the callee-saved registers, and pops those of the other stack.
 * void *fiber_stack_prepare(void *top, void (*entry)(void *), void *argument)
 *     Builds the frame from which the first switch to a stack calls entry(argument). */

    .text
    .globl fiber_stack_switch, fiber_stack_prepare
    .hidden fiber_stack_switch, fiber_stack_prepare
    .type fiber_stack_switch, %function
    .type fiber_stack_prepare, %function

#if defined __x86_64__

fiber_stack_switch:
    .irp register, rbp, rbx, r12, r13, r14, r15
    push %\register
    .endr
    mov %rsp, (%rdi)
    mov %rsi, %rsp
    .irp register, r15, r14, r13, r12, rbx, rbp
    pop %\register
    .endr
    ret

fiber_stack_prepare:
    lea -56(%rdi), %rax
    mov %rsi, 24(%rax) /* r12 */
    mov %rdx, 32(%rax) /* rbx */
    movq $0, 40(%rax)  /* rbp: backtraces end here */
    lea first_turn(%rip), %rcx
    mov %rcx, 48(%rax)
    ret

first_turn:
    .cfi_startproc
    .cfi_undefined rip
    mov %rbx, %rdi
    call *%r12
    ud2
    .cfi_endproc

#elif defined __aarch64__

    .macro saved_registers operation
    \operation x19, x20, [sp, 0]
    \operation x21, x22, [sp, 16]
    \operation x23, x24, [sp, 32]
    \operation x25, x26, [sp, 48]
    \operation x27, x28, [sp, 64]
    \operation x29, x30, [sp, 80]
    \operation d8, d9, [sp, 96]
    \operation d10, d11, [sp, 112]
    \operation d12, d13, [sp, 128]
    \operation d14, d15, [sp, 144]
    .endm

fiber_stack_switch:
    sub sp, sp, 160
    saved_registers stp
    mov x2, sp
    str x2, [x0]
    mov sp, x1
    saved_registers ldp
    add sp, sp, 160
    ret

fiber_stack_prepare:
    sub x0, x0, 160
    stp x1, x2, [x0, 0]
    adr x3, first_turn
    stp xzr, x3, [x0, 80]
    ret

first_turn:
    .cfi_startproc
    .cfi_undefined x30
    mov x0, x20
    blr x19
    brk 0
    .cfi_endproc

#else
#error "the host executor needs a stack switch for this processor"
#endif

    .section .note.GNU-stack, "", %progbits
